use sinew_animator::Controller;
use sinew_pose::Model;

use crate::controller::Loaded;

/// What a script is checked against: a controller, with its model if the script changes outfits.
pub trait Subject {
    /// What the script's parameters, layers and states belong to.
    fn controller(&self) -> &Controller;

    /// What the script's garments and props are fitted to.
    fn model(&self) -> Option<&Model>;
}

impl Subject for Controller {
    fn controller(&self) -> &Controller {
        self
    }

    fn model(&self) -> Option<&Model> {
        None
    }
}

impl Subject for Loaded {
    fn controller(&self) -> &Controller {
        &self.controller
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model.model)
    }
}
