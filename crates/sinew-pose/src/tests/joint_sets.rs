use super::fixtures::*;
use crate::BlendMode::{Additive, Override, Shared};
use crate::*;

const UNTOUCHED: Affine = Affine { rows: [[7.0; 4]; 3] };

#[test]
fn a_restricted_pose_gives_its_joints_the_same_bits_and_writes_no_others() {
    for_seeds(20, |rng| {
        let stage = Stage::random(rng);
        let joints = stage.rig().joints().len();
        let set = JointSet::new(stage.rig(), [(); 2].map(|()| rng.usize(..joints))).unwrap();
        let (mut batch, mut expected) = (PoseBatch::new(stage.rig()), Vec::new());
        batch.restrict(Some(&set)).unwrap();
        for pose in batch.poses_mut() {
            let modes = [Override, Override, Shared, Shared, Additive];
            let layers = rng.usize(1..=modes.len());
            let plan = stage.random_plan(rng, &modes[..layers]);
            pose.evaluate(&stage.library, &plan);
            let whole = stage.pose(&plan).model_matrices().into_iter().enumerate();
            expected
                .extend(whole.map(|(j, whole)| if set.contains(j) { whole } else { UNTOUCHED }));
        }
        for count in [8, 3] {
            let mut found = vec![UNTOUCHED; count * joints];
            batch.write_model_matrices(&mut found);
            assert!(bits(&found) == bits(&expected[..count * joints]));
        }
    });
}

#[test]
fn a_history_is_kept_whole_under_a_restriction() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let stage = Stage::random(rng);
    let (plan, roots) = (stage.random_plan(rng, &[Override]), JointSet::new(stage.rig(), []));
    let [restricted, whole] = [roots.ok(), None].map(|only| {
        let (mut pose, mut history) = (Pose::new(stage.rig()), History::new());
        history.keep_values(stage.rig(), 0);
        pose.restrict(only.as_ref()).unwrap();
        pose.evaluate_with(&stage.library, &mut history, |own| *own = plan.clone());
        pose.restrict(None).unwrap();
        pose.evaluate_with(&stage.library, &mut history, |plan| {
            plan.set_clock(1.0).sample(Sample::previous(1.0));
        });
        pose_bits(&pose)
    });
    assert!(restricted == whole);
}

#[test]
fn a_whole_plan_samples_every_joint_under_a_restriction() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let stage = Stage::random(rng);
    let (mut plan, mut pose) = (stage.random_plan(rng, &[Override]), Pose::new(stage.rig()));
    pose.restrict(JointSet::new(stage.rig(), []).ok().as_ref()).unwrap();
    for is_whole in [false, true] {
        pose.evaluate(&stage.library, plan.set_whole(is_whole));
        assert_eq!(pose_bits(&pose) == pose_bits(&stage.pose(&plan)), is_whole);
    }
}

#[test]
fn a_reduced_skin_holds_the_other_joints_at_rest() {
    for_seeds(10, |rng| {
        let rig = forest(rng, 20);
        let set = JointSet::new(&rig, [rng.usize(..20), rng.usize(..20)]).unwrap();
        let inverse_binds = (0..20).map(|_| transform(rng).into()).collect();
        let (skin, mut pose) = (Skin::new((0..20).collect(), inverse_binds), Pose::new(&rig));
        set.joints().for_each(|joint| pose.set_rotation(joint, rotation(rng)));
        let (mut expected, mut found) = ([UNTOUCHED; 20], [UNTOUCHED; 20]);
        skin.write_palette(&pose.model_matrices(), &mut expected);

        pose.restrict(Some(&set)).unwrap();
        set.reduce(&skin).write_palette(&pose.model_matrices(), &mut found);
        for (found, expected) in found.iter().zip(&expected) {
            assert!(
                super::reference::difference(found, super::reference::daffine(expected)) < 1e-4
            );
        }
    });
}

#[test]
fn a_set_has_all_above_its_joints_and_fits_only_its_rig() {
    let joint = |name, parent| Joint::new(name, parent, Transform::IDENTITY);
    let joints = [joint("Hips", None), joint("Leg", Some(0)), joint("Arm", Some(0))];
    let rig = Rig::new([&joints[..], &[joint("Hand", Some(2))]].concat()).unwrap();
    let set = JointSet::named(&rig, &["Hand"]).unwrap();
    assert!(set.joints().eq([0, 2, 3]));
    assert!(JointSet::named(&rig, &["Hnad"]).unwrap_err().to_string().contains("`Hand`"));
    assert!(JointSet::new(&rig, [4]).unwrap_err().to_string().contains("only 4 joints"));
    let error = Pose::new(&loose_joints(4)).restrict(Some(&set)).unwrap_err();
    assert!(error.to_string().contains("another rig"));
}
