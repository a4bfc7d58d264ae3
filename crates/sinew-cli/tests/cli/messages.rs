//! What people are told when something is wrong.

use crate::support::Project;

#[test]
fn a_misspelt_name_gets_its_file_its_line_and_the_nearest_valid_one() {
    let project = Project::new();
    let clean = project.text("mannequin.toml");
    for (right, wrong, nearest) in [
        ("\"#Walk\"", "\"#Wakl\"", "Walk"),
        ("play = \"Wave\"", "play = \"Wvae\"", "Wave"),
        ("play = \"locomotion\"", "play = \"locomotoin\"", "locomotion"),
        ("\"RightShoulder\"", "\"RightSholder\"", "RightShoulder"),
        ("\"Root\"", "\"Rooot\"", "Root"),
        ("to = \"Leap\"", "to = \"Laep\"", "Leap"),
        ("by = \"speed\"", "by = \"sped\"", "speed"),
        ("when = \"wave\"", "when = \"wvae\"", "wave"),
        ("root_motion", "rootmotion", "root_motion"),
        ("\"1d\"", "\"1D\"", "1d"),
        ("mannequin.glb", "manequin.glb", "mannequin.glb"),
    ] {
        project.write("typo.toml", clean.replace(right, wrong));
        let line = clean.lines().position(|line| line.contains(right)).unwrap() + 1;
        let words = [&format!("typo.toml:{line}:")[..], &format!("did you mean `{nearest}`?")];
        project.refuses("run typo.toml --out run.gif", 1, &words);
    }
    project.refuses("pose mannequin.glb --clip Wakl --time 0", 1, &["mannequin.glb", "`Walk`?"]);
    project.refuses("run demo.toml", 1, &["a script, not a controller"]);
    project.refuses("run mannequin.glb", 1, &["a model, not a controller"]);
    assert_eq!(project.new_files(), 1);
}

#[test]
fn a_missing_cut_or_malformed_file_is_named_by_every_command() {
    let project = Project::new();
    project.write("cut.glb", &project.read("mannequin.glb")[..5000]);
    project.write("cut.toml", "format = 1\n[clips.idle]\nfrom = \"mann");
    project.write("noise.bin", (0..=255).collect::<Vec<u8>>());
    project.write("empty.toml", "");
    for file in ["absent.glb", "cut.glb", "cut.toml", "noise.bin", "empty.toml", "."] {
        for line in [
            "inspect FILE",
            "pose FILE --clip 0 --time 0",
            "play FILE --out out.gif",
            "play mannequin.glb --onto FILE --out out.gif",
            "run FILE --trace out.jsonl",
            "run mannequin.toml --script FILE --out out.glb",
            "run mannequin.toml --model FILE",
            "graph FILE --out out.svg",
            "init FILE --out out.toml",
            "bench FILE",
        ] {
            project.refuses(&line.replace("FILE", file), 1, &["error", file]);
        }
    }
    assert_eq!(project.new_files(), 4);
}

#[test]
fn nonsense_arguments_are_wrong_usage() {
    let project = Project::new();
    for line in [
        "run mannequin.toml --fps 0",
        "run mannequin.toml --fps NaN",
        "run mannequin.toml --fps 1e30",
        "run mannequin.toml --seconds inf",
        "run mannequin.toml --nodes",
        "run mannequin.toml --trace same.gif --out same.gif",
        "pose mannequin.glb --time NaN",
        "pose mannequin.glb --scale 0",
        "pose mannequin.glb --range 2..1",
        "play mannequin.glb --out walk.mp4",
        "play mannequin.glb --out walk.gif --size 99999x2",
        "graph mannequin.toml --out graph.gif",
        "bench --characters 0",
        "bench --threads 100000",
        "dance",
    ] {
        project.refuses(line, 2, &["error"]);
    }
}

#[test]
fn outputs_that_cannot_or_must_not_be_written_are_refused() {
    let project = Project::new();
    project.refuses(
        "demo --out nowhere/demo.gif",
        1,
        &["nowhere/demo.gif", "folder does not exist"],
    );
    project.refuses("run mannequin.toml --seconds 9999 --out long.gif", 1, &["at most 600 s"]);
    for line in [
        "play mannequin.glb --out ./mannequin.glb",
        "run mannequin.toml --out mannequin.glb",
        "run mannequin.toml --script demo.toml --trace demo.toml",
        "init mannequin.glb --out mannequin.glb",
    ] {
        project.refuses(line, 1, &["this command reads it"]);
    }
    assert!(sinew::builtin::FILES.iter().all(|(name, bytes)| project.read(name) == *bytes));
}

#[test]
fn each_shell_completes_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().ok(&format!("completions {shell}")).out;
        assert!(script.contains("inspect") && script.contains("sheet-frames"), "{shell}");
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let project = Project::new();
    let help = project.ok("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            project
                .ok(&format!("{command} --help"))
                .out
                .contains(&format!("Example:\n  sinew {command}"))
        );
    }
}
