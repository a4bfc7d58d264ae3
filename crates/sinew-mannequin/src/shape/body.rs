//! The body's measurements. Trunk, arms and legs are one surface; the small parts overlap it.

use sinew_pose::Vec3;

use super::cage::{Cage, Dab, Tube};
use super::surface::Paint::{Dark, Shirt, Skin};
use super::surface::Surface;
use crate::skeleton::{FINGERS, Finger, Side, Skeleton, metres};

/// What the other tubes start from.
pub(super) const UPRIGHT: Tube = Tube {
    along: Vec3::Y,
    front: Vec3::Z,
    sides: 12,
    squareness: 0.0,
    chain: &["Head"],
    rings: &[],
};

const TRUNK: Tube = Tube {
    squareness: 0.15,
    chain: &["Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"],
    rings: &[
        ([0, 895, -6], [98, 166], 0.0, Dark),
        ([0, 955, -6], [100, 158], 0.0, Dark),
        ([0, 1016, -2], [92, 142], 0.2, Dark),
        ([0, 990, -3], [104, 158], 0.2, Shirt),
        ([0, 1025, -1], [102, 152], 0.3, Shirt),
        ([0, 1105, 5], [92, 132], 1.0, Shirt),
        ([0, 1195, 7], [101, 138], 1.7, Shirt),
        ([0, 1280, 8], [114, 150], 2.4, Shirt),
        ([0, 1350, 5], [112, 150], 3.0, Shirt),
        ([0, 1415, -4], [102, 158], 3.0, Shirt),
        ([0, 1466, -14], [76, 156], 3.0, Shirt),
        ([0, 1492, -14], [62, 74], 3.1, Shirt),
        ([0, 1497, -14], [56, 60], 3.3, Shirt),
        ([0, 1491, -14], [50, 50], 3.3, Shirt),
        ([0, 1495, -14], [49, 49], 3.4, Skin),
        ([0, 1535, -8], [45, 44], 4.2, Skin),
        ([0, 1600, 2], [48, 46], 5.0, Skin),
    ],
    ..UPRIGHT
};

/// The ring of the trunk at the middle of the armholes.
const ARMHOLE: usize = 9;

const ARM: Tube = Tube {
    along: Vec3::X,
    sides: 8,
    chain: &["Shoulder", "UpperArmTwist", "UpperArm", "LowerArm", "LowerArmTwist", "Hand"],
    rings: &[
        ([205, 1420, -10], [62, 54], 0.8, Shirt),
        ([255, 1421, -10], [58, 52], 1.2, Shirt),
        ([318, 1420, -10], [51, 49], 1.6, Shirt),
        ([334, 1420, -10], [51, 49], 1.6, Shirt),
        ([328, 1420, -10], [45, 42], 1.6, Shirt),
        ([330, 1420, -10], [45, 42], 1.6, Skin),
        ([380, 1420, -8], [44, 40], 2.0, Skin),
        ([430, 1420, -10], [37, 36], 2.1, Skin),
        ([460, 1420, -12], [37, 36], 2.5, Skin),
        ([490, 1420, -10], [38, 37], 2.9, Skin),
        ([540, 1420, -10], [41, 37], 3.5, Skin),
        ([630, 1420, -10], [31, 26], 4.1, Skin),
        ([700, 1420, -10], [25, 19], 4.6, Skin),
        ([735, 1418, -8], [40, 20], 5.0, Skin),
        ([778, 1420, -9], [45, 17], 5.0, Skin),
        ([803, 1420, -8], [42, 11], 5.0, Skin),
    ],
    ..UPRIGHT
};

const LEG: Tube = Tube {
    along: Vec3::new(0.0, -1.0, 0.0),
    sides: 8,
    chain: &["Hips", "UpperLeg", "LowerLeg", "Foot"],
    rings: &[
        ([90, 800, 2], [90, 79], 0.9, Dark),
        ([90, 700, 6], [82, 74], 1.0, Dark),
        ([88, 560, 4], [63, 59], 1.05, Dark),
        ([88, 500, 6], [59, 55], 1.5, Dark),
        ([88, 445, -2], [56, 53], 1.95, Dark),
        ([89, 360, -12], [61, 55], 2.0, Dark),
        ([88, 230, -6], [47, 43], 2.0, Dark),
        ([88, 165, -3], [39, 37], 2.0, Dark),
        ([88, 150, -3], [39, 37], 2.0, Dark),
        ([88, 166, -3], [32, 29], 2.0, Dark),
        ([88, 100, -3], [31, 27], 2.4, Skin),
        ([88, 55, -3], [34, 28], 3.0, Skin),
    ],
    ..UPRIGHT
};

const SHOE: Tube = Tube {
    along: Vec3::Z,
    front: Vec3::Y,
    sides: 8,
    squareness: 0.45,
    chain: &["Foot", "Toes"],
    rings: &[
        ([88, 48, -62], [34, 22], 0.0, Shirt),
        ([88, 54, -42], [44, 35], 0.0, Shirt),
        ([88, 56, 20], [46, 38], 0.0, Shirt),
        ([89, 42, 70], [32, 42], 0.0, Shirt),
        ([90, 34, 115], [24, 46], 0.1, Shirt),
        ([90, 31, 155], [21, 45], 0.9, Shirt),
        ([88, 28, 190], [17, 34], 1.0, Shirt),
        ([87, 24, 204], [10, 18], 1.0, Shirt),
    ],
};

const SOLE: Tube = Tube {
    squareness: 0.9,
    rings: &[
        ([88, 14, -68], [10, 20], 0.0, Skin),
        ([88, 13, -50], [12, 37], 0.0, Skin),
        ([88, 13, 30], [12, 40], 0.0, Skin),
        ([90, 12, 115], [11, 49], 0.1, Skin),
        ([90, 12, 155], [11, 48], 0.9, Skin),
        ([88, 13, 194], [10, 37], 1.0, Skin),
        ([87, 15, 210], [8, 17], 1.0, Skin),
    ],
    ..SHOE
};

const HEAD: Tube = Tube {
    rings: &[
        ([0, 1522, 52], [24, 24], 0.0, Skin),
        ([0, 1537, 38], [54, 51], 0.0, Skin),
        ([0, 1572, 21], [81, 71], 0.0, Skin),
        ([0, 1615, 10], [94, 78], 0.0, Skin),
        ([0, 1665, 6], [98, 81], 0.0, Skin),
        ([0, 1706, 8], [84, 70], 0.0, Skin),
        ([0, 1728, 6], [46, 40], 0.0, Skin),
    ],
    ..UPRIGHT
};

const HAIR: Tube = Tube {
    along: Vec3::new(0.0, 0.78, -0.62),
    rings: &[
        ([0, 1640, 8], [92, 72], 0.0, Dark),
        ([0, 1634, 12], [106, 84], 0.0, Dark),
        ([0, 1660, 4], [117, 89], 0.0, Dark),
        ([0, 1690, -14], [114, 88], 0.0, Dark),
        ([0, 1714, -38], [88, 72], 0.0, Dark),
        ([0, 1728, -54], [46, 40], 0.0, Dark),
    ],
    ..UPRIGHT
};

const NOSE: Tube = Tube {
    sides: 4,
    rings: &[
        ([0, 1596, 102], [10, 11], 0.0, Skin),
        ([0, 1606, 102], [16, 13], 0.0, Skin),
        ([0, 1634, 96], [7, 6], 0.0, Skin),
    ],
    ..UPRIGHT
};

const EAR: Tube = Tube {
    sides: 4,
    rings: &[
        ([75, 1596, 8], [7, 5], 0.0, Skin),
        ([81, 1614, 3], [15, 9], 0.0, Skin),
        ([84, 1636, 0], [15, 9], 0.0, Skin),
        ([82, 1645, 0], [8, 5], 0.0, Skin),
    ],
    ..UPRIGHT
};

/// Both temples, the nape, and a quiff swept to one side.
const HAIR_DABS: &[Dab] = &[
    Dab { center: [76, 1668, 52], radius: 52, push: [0, -32, -18], bind: ("Head", 0.0) },
    Dab { center: [-76, 1668, 52], radius: 52, push: [0, -32, -18], bind: ("Head", 0.0) },
    Dab { center: [0, 1575, -80], radius: 90, push: [0, -8, 16], bind: ("Head", 0.0) },
    Dab { center: [-30, 1735, 95], radius: 85, push: [-10, 10, 24], bind: ("Head", 0.0) },
];

/// Neckline, buttock, groin, chest, shoulder and the top of the arm.
pub(super) const TRUNK_DABS: &[Dab] = &[
    Dab { center: [0, 1490, 55], radius: 90, push: [0, -11, 4], bind: ("UpperChest", 0.0) },
    Dab { center: [85, 905, -100], radius: 120, push: [0, 0, -16], bind: ("UpperLeg", 0.1) },
    Dab { center: [130, 870, 40], radius: 170, push: [0, 0, 0], bind: ("UpperLeg", 0.65) },
    Dab { center: [80, 1330, 115], radius: 110, push: [0, 0, 6], bind: ("UpperChest", 0.0) },
    Dab { center: [160, 1450, -10], radius: 170, push: [0, 0, 0], bind: ("Shoulder", 0.9) },
    Dab { center: [190, 1420, -10], radius: 130, push: [0, 0, 0], bind: ("UpperArmTwist", 0.25) },
];

pub(crate) fn body(skeleton: &Skeleton) -> Surface {
    let mut cage = Cage::new(skeleton);
    cage.closed_tube(Side::Left, &HAIR);
    HAIR_DABS.iter().for_each(|dab| cage.dab(Side::Left, dab));
    add_trunk_and_limbs(&mut cage);
    for tube in [&HEAD, &NOSE] {
        cage.closed_tube(Side::Left, tube);
    }
    for side in Side::BOTH {
        for tube in [&EAR, &SHOE, &SOLE] {
            cage.closed_tube(side, tube);
        }
        for finger in &FINGERS {
            add_finger(&mut cage, side, finger);
        }
    }
    cage.surface.subdivided()
}

/// The head alone, for the face to be drawn on.
pub(super) fn bare_head(skeleton: &Skeleton) -> Surface {
    let mut cage = Cage::new(skeleton);
    cage.closed_tube(Side::Left, &HEAD);
    cage.surface.subdivided()
}

fn add_trunk_and_limbs(cage: &mut Cage) {
    let trunk = cage.open_tube(Side::Left, &TRUNK);
    for side in Side::BOTH {
        TRUNK_DABS.iter().for_each(|dab| cage.dab(side, dab));
    }
    let crotch = cage.vertex(Side::Left, metres([0, 825, -5]), &["Hips"], 0.0);
    for side in Side::BOTH {
        // Columns run from 0 at the front, past 3 at this side, to 6 at the back.
        let at = |ring: usize, column: usize| match side {
            Side::Left => trunk[ring][column],
            Side::Right => trunk[ring][(TRUNK.sides - column) % TRUNK.sides],
        };
        cage.branch(side, (0..=6).map(|column| at(0, column)).chain([crotch]).collect(), &LEG);

        cage.cut(at(ARMHOLE, 3));
        let rim = [(0, 2), (0, 3), (0, 4), (1, 4), (2, 4), (2, 3), (2, 2), (1, 2)];
        cage.branch(side, rim.map(|(row, column)| at(ARMHOLE - 1 + row, column)).into(), &ARM);
    }
}

fn add_finger(cage: &mut Cage, side: Side, finger: &Finger) {
    let [base, middle, last] = Finger::KNUCKLES;
    // How far along, how thick, and the place on the chain.
    let profile = [
        (-0.2, 1.0, 0.0),
        (base, 1.15, 0.5),
        (0.22, 1.05, 1.0),
        (middle, 1.0, 1.5),
        (last, 0.92, 2.5),
        (0.92, 0.88, 3.0),
        (1.02, 0.6, 3.0),
    ];
    let rings = profile.map(|(fraction, thickness, link)| {
        let center = finger.point(fraction).to_array().map(|c| (c * 1000.0).round() as i16);
        (center, [(f32::from(finger.radius) * thickness).round() as i16; 2], link, Skin)
    });
    let bones = finger.bones();
    let chain = &["Hand", &bones[0], &bones[1], &bones[2]];
    let along = finger.direction();
    cage.closed_tube(
        side,
        &Tube { along, front: Vec3::Y, sides: 4, chain, rings: &rings, ..UPRIGHT },
    );
}
