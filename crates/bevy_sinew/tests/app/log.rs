//! The errors that anything logs, Bevy included, on any thread.

use std::sync::Mutex;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() == Level::ERROR
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            ERRORS.lock().unwrap().push(format!("{value:?}"));
        });
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

/// Starts listening. Tests share the log, so `subject` must be one test's own.
pub(crate) fn errors_about(subject: &str) -> impl Fn() -> Vec<String> {
    _ = tracing::subscriber::set_global_default(Recorder);
    move || ERRORS.lock().unwrap().iter().filter(|error| error.contains(subject)).cloned().collect()
}
