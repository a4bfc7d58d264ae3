//! Character animation for games.
