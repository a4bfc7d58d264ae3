//! Descriptions that are written in code.

use sinew_animator::desc::*;

#[test]
fn the_builders_say_what_the_text_does() {
    let text = r##"
        format = 1
        root_motion = "Root"
        allow = ["unused-clip"]
        curves.breath = 0.5
        import."walk.bvh".scale = 0.01

        [parameters]
        speed = 0.0
        ammo = 3
        grounded = true
        jump = "trigger"
        aim = { type = "float", default = 0.5, damp = 0.1 }

        [clips.walk]
        from = "#Walk"
        loop = true
        mask = { Spine = 0.5 }
        root = { from = "@body", speed = 1.4, height.bake = true }
        events = [{ name = "step", at = 0.25, value = "left" }]
        windows = [{ name = "hit", from = 0.1, to = 0.2 }]
        curves.breath.keys = [{ at = 0.5, value = 1 }]

        [trees]
        line = { blend = "1d", by = "speed", children = [{ play = "walk", at = 1.4 }] }
        plane = { blend = "freeform_cartesian", by = ["x", "y"], children = [{ play = "walk", at = [0, 1] }] }

        [[layers]]
        name = "Arms"
        mask = ["Spine"]
        any_state = [{ to = "Air", when = "jump", fade = 0.1, to_self = false }]
        states.Move = { play = "line", behaviours = [{ name = "Dust", fields.puffs = 2 }] }
        machines.Air = { exit = [{ to = "Move", when = "grounded" }], states.Fall = {} }
    "##;
    let root = RootDesc::default().following(BODY).speed(1.4);
    let walk = ClipDesc::new("#Walk")
        .looping(true)
        .mask([("Spine", 0.5)])
        .root(root.height(RootPartDesc::default().bake(true)))
        .event(EventDesc::new("step", 0.25).value("left"))
        .window(WindowDesc::new("hit", 0.1, 0.2))
        .curve("breath", CurveDesc::default().key(KeyDesc::new(0.5, 1.0)));
    let line = TreeDesc::new(TreeKind::Line).by("speed").child(ChildDesc::new("walk").at(1.4));
    let plane = TreeDesc::new(TreeKind::FreeformCartesian)
        .by(["x", "y"])
        .child(ChildDesc::new("walk").at([0.0, 1.0]));
    let air = MachineDesc::default()
        .exit(BranchDesc::new("Move").when("grounded"))
        .state("Fall", StateDesc::default());
    let arms = LayerDesc::new("Arms")
        .mask(["Spine"])
        .any_state(TransitionDesc::new("Air").when("jump").fade(0.1).to_self(false))
        .state(
            "Move",
            StateDesc::new("line").behaviour(BehaviourDesc::new("Dust").field("puffs", 2)),
        )
        .machine("Air", air);
    let built = ControllerDesc::default()
        .root_motion("Root")
        .allow("unused-clip")
        .curve("breath", 0.5)
        .import("walk.bvh", "scale", 0.01)
        .parameter("speed", 0.0)
        .parameter("ammo", 3)
        .parameter("grounded", true)
        .parameter("jump", ParameterKind::Trigger)
        .parameter("aim", ParameterTable::new(ParameterKind::Float).default_value(0.5).damp(0.1))
        .clip("walk", walk)
        .tree("line", line)
        .tree("plane", plane)
        .layer(arms);
    assert_eq!(built, toml::from_str::<ControllerDesc>(text).unwrap());
}
