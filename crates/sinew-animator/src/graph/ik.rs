//! The solvers of a controller's humanoid, if it is one.

use sinew_humanoid::ik::IkRig;
use sinew_pose::Rig;

use super::Layer;
use crate::bind::{Anatomy, Physique};
use crate::{Diagnostics, Location};

#[derive(Debug)]
pub(crate) struct Ik {
    /// Or why the model has none.
    pub rig: Result<IkRig, String>,
    /// Whether any state has foot IK that can apply.
    pub plants_feet: bool,
}

impl Ik {
    pub(super) fn new(
        rig: &Rig,
        anatomy: &Anatomy,
        layers: &[Layer],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let no_bones = "the model is not a humanoid; if it is, name its bones under `[avatars]`";
        let rig = anatomy.physique.as_ref().map_or(Err(no_bones.into()), |own| solvers(rig, own));
        let states = layers.iter().flat_map(|layer| &layer.logic.states);
        let foot_ik =
            states.filter(|state| state.foot_ik).map(|state| state.at.at("foot_ik")).next();
        let pass = layers.iter().position(|layer| layer.ik_pass);
        let pass = pass.map(|index| Location::of("layers").at(index).at("ik_pass"));
        if let (Err(why), Some(at)) = (&rig, pass.as_ref().or(foot_ik.as_ref())) {
            let (problem, remedy) = why.rsplit_once("; ").unwrap_or((why, "remove it"));
            diagnostics.warn("unused-ik", at, format!("IK does nothing, as {problem}"), remedy);
        }
        Self { plants_feet: rig.is_ok() && foot_ik.is_some(), rig }
    }
}

fn solvers(rig: &Rig, physique: &Physique) -> Result<IkRig, String> {
    let avatar = physique.avatar(rig).map_err(|error| error.to_string())?;
    IkRig::new(&avatar).map_err(|error| error.to_string())
}
