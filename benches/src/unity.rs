//! Reading Unity's text, beside serde_json on as many bytes, and opening a large project.

use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use sinew_assets::MemoryResolver;
use sinew_assets::controller::Loader;

use crate::Result;

const MEGABYTES: [f64; 4] = [2.5, 5.0, 10.0, 40.0];
const JOINTS: usize = 64;
const PROJECT_FILES: usize = 50_000;
const ROUNDS: usize = 5;

pub(crate) fn report() -> Result<()> {
    println!("      MB  serde_json ms   load ms   ms/MB   ratio");
    for megabytes in MEGABYTES {
        let (yaml, json) = (sized(megabytes, anim)?, sized(megabytes, as_json)?);
        let parse = best(|| Ok(serde_json::from_str::<Value>(&json)?))?;
        let load =
            best(|| Ok(Loader::new().read(yaml.as_bytes(), "a.anim", &MemoryResolver::new())?))?;
        let size = yaml.len() as f64 / 1e6;
        println!("{size:>8.1}{parse:>15.1}{load:>10.1}{:>8.2}{:>7.2}x", load / size, load / parse);
    }
    println!("(loading includes compressing the clip; serde_json builds a Value of the same keys)");

    let folder = std::env::temp_dir().join(format!("sinew-bench-{}", std::process::id()));
    let opened = open_project(&folder.join("Assets"));
    std::fs::remove_dir_all(&folder)?;
    println!("\nOne clip in a project of {PROJECT_FILES} assets: {:.0} ms", opened?);
    Ok(())
}

/// The least milliseconds that `work` takes, without dropping what it made.
fn best<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        let _kept = black_box(work()?);
        Ok(least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

/// What `generate` makes of as many frames as fill `megabytes`.
fn sized(megabytes: f64, generate: fn(usize) -> Result<String>) -> Result<String> {
    generate((megabytes * 1e6 * 50.0 / generate(50)?.len() as f64).round() as usize)
}

/// A joint's rotation and its slope, at 30 frames a second.
fn key(joint: usize, frame: usize) -> (f32, [[f32; 4]; 2]) {
    let (time, rate) = (frame as f32 / 30.0, 1.0 + joint as f32 / 16.0);
    let (angle, speed) = (0.3 * (rate * time).sin(), 0.3 * rate * (rate * time).cos());
    let about_axis = |along: f32, w: f32| [0.48 * along, 0.6 * along, 0.64 * along, w];
    (
        time,
        [
            about_axis(angle.sin(), angle.cos()),
            about_axis(speed * angle.cos(), -speed * angle.sin()),
        ],
    )
}

/// Chains of eight joints.
fn path(joint: usize) -> String {
    (joint / 8 * 8..=joint).map(|link| format!("Bone{link}")).collect::<Vec<_>>().join("/")
}

/// Every key is one that plays; Unity's own files also repeat each for its editor.
fn anim(frames: usize) -> Result<String> {
    let mut text =
        "%YAML 1.1\n--- !u!74 &7400000\nAnimationClip:\n  m_SampleRate: 30\n  m_RotationCurves:\n"
            .to_owned();
    for joint in 0..JOINTS {
        text += "  - curve:\n      m_Curve:\n";
        for (time, [value, slope]) in (0..frames).map(|frame| key(joint, frame)) {
            writeln!(text, "      - serializedVersion: 3\n        time: {time}")?;
            for (name, [x, y, z, w]) in fields(value, slope) {
                writeln!(text, "        {name}: {{x: {x}, y: {y}, z: {z}, w: {w}}}")?;
            }
            text += "        tangentMode: 0\n        weightedMode: 0\n";
        }
        writeln!(text, "    path: {}", path(joint))?;
    }
    Ok(text)
}

fn as_json(frames: usize) -> Result<String> {
    let written = |(time, [value, slope]): (f32, [[f32; 4]; 2])| {
        let short = |number: f32| number.to_string().parse::<f64>().unwrap_or_default();
        let mut key = json!({ "serializedVersion": 3, "time": short(time), "tangentMode": 0, "weightedMode": 0 });
        for (name, parts) in fields(value, slope) {
            let [x, y, z, w] = parts.map(short);
            key[name] = json!({ "x": x, "y": y, "z": z, "w": w });
        }
        key
    };
    let curve = |joint| (0..frames).map(|frame| written(key(joint, frame))).collect::<Value>();
    Ok(serde_json::to_string_pretty(&(0..JOINTS).map(curve).collect::<Value>())?)
}

fn fields(value: [f32; 4], slope: [f32; 4]) -> [(&'static str, [f32; 4]); 5] {
    let third = [1.0 / 3.0; 4];
    [
        ("value", value),
        ("inSlope", slope),
        ("outSlope", slope),
        ("inWeight", third),
        ("outWeight", third),
    ]
}

fn open_project(assets: &Path) -> Result<f64> {
    for file in 0..PROJECT_FILES {
        let folder = assets.join(format!("Pack{}/Folder{}", file / 1000, file / 20));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("{file}.png")), "")?;
        std::fs::write(folder.join(format!("{file}.png.meta")), format!("guid: {file:032x}\n"))?;
    }
    std::fs::write(assets.join("a.anim"), anim(2)?)?;
    best(|| Ok(Loader::new().load(assets.join("a.anim"))?))
}

#[test]
fn the_generated_clip_loads_with_every_joint() {
    let loaded = Loader::new().read(anim(3).unwrap().as_bytes(), "a.anim", &MemoryResolver::new());
    assert_eq!(loaded.unwrap().model.model.clips[0].joints.len(), JOINTS);
}
