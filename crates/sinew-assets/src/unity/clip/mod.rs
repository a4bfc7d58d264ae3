//! A clip as Unity has it: curves by path, which fit no rig in particular.

mod anim;
mod curves;
mod settings;
mod take;

use std::collections::BTreeMap;

use sinew_animator::desc::{EventDesc, Value};
use sinew_pose::{Curve, JointTracks};

pub(super) use self::anim::read as read_anim;
pub(super) use self::curves::Sampler;
pub(super) use self::settings::Settings;
pub(super) use self::take::Takes;
use super::project::Project;
use super::yaml::Node;

pub(super) struct Clip<'p> {
    pub name: String,
    /// Where it is described.
    pub origin: Node<'p>,
    pub duration: f32,
    pub frame_rate: Option<f32>,
    /// By path below the Animator, in Sinew's space.
    pub transforms: BTreeMap<String, JointTracks>,
    /// Whether every path starts with the name of its model's only top node, which Unity drops.
    pub has_lone_top: bool,
    /// A humanoid's muscles and body, under Unity's names. Empty for any other clip.
    pub muscles: BTreeMap<String, Curve>,
    pub properties: Vec<Property>,
    /// By path, the seconds at which each sprite appears and the reference to it.
    pub sprites: Vec<(String, Vec<(f32, Node<'p>)>)>,
    pub events: Vec<EventDesc>,
    pub settings: Settings,
    /// The pose that additive layers subtract, unless that is its first frame.
    pub reference: Option<Box<Clip<'p>>>,
}

/// Any other number of any component.
pub(super) struct Property {
    pub path: String,
    pub class: u32,
    pub attribute: String,
    pub curve: Curve,
}

impl<'p> Clip<'p> {
    fn new(name: String, origin: Node<'p>, duration: f32, settings: Settings) -> Self {
        Self {
            name,
            origin,
            duration,
            frame_rate: None,
            transforms: BTreeMap::new(),
            has_lone_top: false,
            muscles: BTreeMap::new(),
            properties: Vec::new(),
            sprites: Vec::new(),
            events: Vec::new(),
            settings,
            reference: None,
        }
    }

    pub(super) fn is_humanoid(&self) -> bool {
        !self.muscles.is_empty()
    }

    /// Takes the events in `list`, whose times `seconds` converts.
    fn add_events(&mut self, project: &Project, list: Node, seconds: impl Fn(f32) -> f32) {
        for node in list.children() {
            let mut event = EventDesc::default();
            event.name = node.get("functionName").text().into();
            event.at = seconds(node.get("time").number()).clamp(0.0, self.duration);
            let text = node.get("data").text();
            event.value = (!text.is_empty()).then(|| Value::Text(text.into()));
            event.float = Some(node.get("floatParameter").number()).filter(|&float| float != 0.0);
            event.int = Some(node.get("intParameter").int() as i32).filter(|&int| int != 0);
            event.asset = project.label(node.get("objectReferenceParameter"));
            self.events.push(event);
        }
    }
}
