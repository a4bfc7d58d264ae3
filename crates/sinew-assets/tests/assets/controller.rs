use std::cell::RefCell;

use sinew_assets::controller::{Loader, parse, to_toml};
use sinew_assets::{MemoryResolver, Resolver, read_model, write_glb};

use crate::support::controller::{HERO, errors, hero_files, lines, load, slider, travel};

#[test]
fn a_clean_controller_loads_without_a_word() {
    let hero = load(HERO, &hero_files()).unwrap();
    assert_eq!(lines(&hero.warnings), [""; 0]);
    assert_eq!(hero.files, ["hero.glb"]);
    assert_eq!(travel(&hero), 1.0);
}

#[test]
fn keys_types_and_names_are_all_reported_at_once() {
    let text = HERO
        .replace("\"trigger\"", "\"triger\"")
        .replace("loop = true", "lop = true")
        .replace("at = 0.25", "at = \"soon\"")
        .replace("to = \"Jump\"", "to = \"Jmup\"")
        .replace("to = \"Move\", ", "");
    let expected = [
        "7:8: no choice named `triger`; did you mean `trigger`? The choices are float, int, bool, trigger",
        "11:1: no key named `lop`; did you mean `loop`?",
        "12:33: `clips.walk.events[0].at` cannot be a string; give a number",
        "20:23: no state named `Jmup`; did you mean `Jump`?",
        "24:16: `to` is missing; add `to = ...`",
    ];
    assert_eq!(errors(text, &hero_files()), expected.map(|line| format!("game/top.toml:{line}")));
}

#[test]
fn errors_print_as_rustc_does() {
    let report = load(HERO.replace("start =", "strat ="), &hero_files()).unwrap_err();
    let expected = "\
error[unknown-key]: no key named `strat`
  --> game/top.toml:16:1
   |
16 | strat = \"Move\"
   | ^^^^^
   |
   = help: did you mean `start`?";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn a_parameters_long_form_suggests_its_own_keys() {
    let text = HERO.replace("speed = 0.0", "speed = { type = \"float\", dampp = 0.1 }");
    let expected = "game/top.toml:6:27: no key named `dampp`; did you mean `damp`?";
    assert_eq!(errors(text, &hero_files()), [expected]);
}

#[test]
fn syntax_errors_come_one_a_line_with_the_other_lines_faults() {
    let text = HERO.replace("\"Base\"", "Base").replace("0.0", "0,5").replace("loop =", "lop =");
    let report = load(text, &hero_files()).unwrap_err();
    let found: Vec<_> =
        report.iter().map(|problem| (problem.line.unwrap(), problem.code)).collect();
    assert_eq!(found, [(6, "syntax"), (11, "unknown-key"), (15, "syntax")]);
}

#[test]
fn a_newer_format_is_the_only_error() {
    let report = load("format = 2\nnovelty = true", &hero_files()).unwrap_err();
    assert_eq!(report.iter().map(|problem| problem.code).collect::<Vec<_>>(), ["unknown-format"]);
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = parse(HERO.as_bytes(), "").unwrap();
    let windows = format!("\u{feff}{}", HERO.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = HERO.replace("format = 1", "format\t=\t1.0").replace('\n', "\r");
    for bytes in [windows.as_bytes(), &utf16, retyped.as_bytes()] {
        assert_eq!(parse(bytes, "").unwrap(), clean);
    }
}

#[test]
fn backslashes_in_paths_are_never_escapes() {
    let files =
        MemoryResolver::new().with("rigs/new/urchin.glb", slider(&[("Walk", 2.0), ("Jump", 0.5)]));
    for path in [r"rigs\new\urchin.glb", r"rigs\\new\\urchin.glb", r".\rigs\new/\u0075rchin.glb"] {
        let hero = load(HERO.replace("hero.glb", path), &files).unwrap();
        assert_eq!(hero.files, ["rigs/new/urchin.glb"]);
    }
}

#[test]
fn chinese_names_work_and_count_as_one_column_each() {
    let text = HERO
        .replace("speed =", "\"速度\" =")
        .replace("speed", "速度")
        .replace("hero.glb", "英雄.glb");
    let files = MemoryResolver::new().with("英雄.glb", slider(&[("Walk", 2.0), ("Jump", 0.5)]));
    assert!(load(&text, &files).unwrap().controller.float("速度").is_ok());
    let report = load(text.replace("fade = 0.1", "fad = 0.1"), &files).unwrap_err();
    assert_eq!((report[0].line, report[0].column), (Some(20), Some(57)));
}

#[test]
fn a_missing_file_is_reported_at_its_key_and_hides_no_other_error() {
    let text = HERO.replace("hero.glb", "heor.glb").replace("start = \"Move\"", "start = \"Mov\"");
    let expected = [
        "game/top.toml:2:9: game/heor.glb: no such file or folder; did you mean `hero.glb`?",
        "game/top.toml:16:9: no state named `Mov`; did you mean `Move`?",
    ];
    assert_eq!(errors(text, &hero_files()), expected);
}

#[test]
fn each_file_is_read_once_however_it_is_spelt() {
    let files = hero_files().with("../pack.glb", slider(&[("Walk", 3.0), ("Jump", 1.0)]));
    let asked = RefCell::new(Vec::new());
    let counting = |path: &str| {
        asked.borrow_mut().push(path.to_owned());
        files.read(path)
    };
    let text = HERO.replace("hero.glb#Walk", "../pack.glb#Walk")
        + "[clips.Jump]\nfrom = 'a\\..\\..\\pack.glb#Jump'";
    let hero = Loader::new().read(text.as_bytes(), "top.toml", &counting).unwrap();
    assert_eq!(*asked.borrow(), ["hero.glb", "../pack.glb"]);
    assert_eq!(travel(&hero), 1.5);
}

#[test]
fn import_tables_apply_to_their_files_and_are_checked() {
    let with = |table: &str| format!("{HERO}[import.\"./hero.glb\"]\n{table}");
    assert_eq!(travel(&load(with("scale = 3"), &hero_files()).unwrap()), 3.0);
    let expected = "game/top.toml:26:1: no key named `scael`; did you mean `scale`?";
    assert_eq!(errors(with("scael = 3"), &hero_files()), [expected]);
    assert!(errors(with("scale = 0"), &hero_files())[0].starts_with("game/top.toml:25:"));
    assert!(errors(with("allow_outside_paths = true"), &hero_files())[0].contains("no key named"));
    let stray = load(format!("{HERO}[import.\"heor.glb\"]\nscale = 3"), &hero_files()).unwrap();
    assert_eq!(stray.warnings[0].remedy, "did you mean `hero.glb`?");
}

#[test]
fn a_path_may_hold_a_hash() {
    let files = hero_files().with("C#/take#2.glb", slider(&[("Walk#1", 4.0)]));
    for from in ["C#/take#2.glb#Walk#1", r"C#\take#2.glb"] {
        assert_eq!(travel(&load(HERO.replace("hero.glb#Walk", from), &files).unwrap()), 2.0);
    }
}

#[test]
fn a_late_first_key_is_warned_of_only_where_it_would_pause_a_loop() {
    let glb = slider(&[("Walk", 2.0), ("Jump", 0.5)]);
    let mut model = read_model(&glb, "", &hero_files(), &Default::default()).unwrap().model;
    for clip in &mut model.clips {
        clip.joint_mut(0).translation.as_mut().unwrap().times[0] = 0.25;
    }
    let files = MemoryResolver::new().with("hero.glb", write_glb(&model).unwrap());
    let warnings = load(HERO, &files).unwrap().warnings;
    assert_eq!(warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(11)]);
    let trimmed = HERO.replace("loop = true", "loop = true\nrange = [0.25, 1]");
    assert_eq!(lines(&load(trimmed, &files).unwrap().warnings), [""; 0]);
}

#[test]
fn without_a_model_the_first_clip_file_serves() {
    assert_eq!(
        travel(&load(HERO.replace("model = \"hero.glb\"", ""), &hero_files()).unwrap()),
        1.0
    );
    let logic = "format = 1\n[[layers]]\nname = 'Door'\n[layers.states.Shut]";
    assert!(load(logic, &MemoryResolver::new()).unwrap().files.is_empty());
}

#[test]
fn size_and_nesting_are_limited() {
    let deep = |open: &str, close: &str, depth| {
        format!("format = 1\na = {}1{}", open.repeat(depth), close.repeat(depth))
    };
    for text in [deep("[", "]", 70), deep("[", "]", 100_000), deep("{a.a.a=", "}", 30)] {
        assert!(errors(text, &hero_files())[0].contains("nested more than 64 deep"));
    }
    assert!(errors(" ".repeat(17 << 20), &hero_files())[0].contains("larger than 16 MiB"));
    let junk: String = (0..500).map(|key| format!("junk{key} = 1\n")).collect();
    assert!((90..=100).contains(&errors(junk, &hero_files()).len()));
}

#[test]
fn no_cut_or_damaged_text_panics() {
    let (text, files) = (HERO.replace("Base", "基础"), hero_files());
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for end in 0..text.len() {
        let mut damaged = text.clone().into_bytes();
        damaged[end] = *random.choice(b"\"'\\[]{}=.,#\n\0\xff1a").unwrap();
        for bytes in [&text.as_bytes()[..end], &damaged] {
            refused += load(bytes, &files)
                .is_err_and(|report| report.to_string().contains("error["))
                as usize;
        }
    }
    assert!(refused > text.len());
}

#[test]
fn writing_gives_the_layout_that_people_write() {
    assert_eq!(to_toml(&parse(HERO.as_bytes(), "").unwrap()).unwrap(), HERO);
}

#[test]
fn awkward_names_and_numbers_survive_writing() {
    let text = r#"
        format = 1
        import."a b.bvh" = { scale = 0.01 }
        parameters = { "速 度" = { type = "float", damp = 0.1 }, 'q"\' = 3, big = 1e30 }
        clips."a.b\n".curves.c.keys = [{ at = 0, value = 1e-7, slopes = [inf, -inf] }]
        [[layers]]
        name = "line\nbreak \u001b '''"
        mask = { Spine = 0.5 }
        states.states = { behaviours = [{ name = "b", fields = { deep = { list = [1, 0.1] } } }] }
        states.empty = {}
        machines.transitions.machines.inner.states.transitions.transitions = [{ to = "Exit" }]
    "#;
    let desc = parse(text.as_bytes(), "").unwrap();
    let written = to_toml(&desc).unwrap();
    assert_eq!(parse(written.as_bytes(), "").unwrap(), desc);
    assert!(written.contains(r"\u001B"), "TOML 1.0 has no `\\e`:\n{written}");
}
