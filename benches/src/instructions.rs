//! Guards the hot paths with instruction counts, which unlike times do not depend on the load.

use std::fmt::Write;
use std::process::Command;

use crate::Result;

/// The counts that were last accepted, a line for each contender.
const ACCEPTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.tsv");

const MEASURED: &str = "sinew_bench::timing::measured";

/// A count may exceed the accepted one by this factor, as compilers differ.
const SLACK: f64 = 1.05;

/// Counts one frame of each contender under callgrind, and fails if any has grown.
/// With `--accept` it stores the counts instead.
pub(crate) fn check(arguments: &[String]) -> Result<()> {
    let counts = count()?;
    if arguments == ["--accept"] {
        let mut table = String::new();
        counts.iter().try_for_each(|(name, count)| writeln!(table, "{count:.1}\t{name}"))?;
        return Ok(std::fs::write(ACCEPTED, table)?);
    }
    let (table, mut has_grown) = (std::fs::read_to_string(ACCEPTED)?, false);
    for (name, count) in counts {
        let line =
            table.lines().filter_map(|line| line.split_once('\t')).find(|line| line.1 == name);
        let accepted: f64 = line.map_or(Ok(0.0), |line| line.0.parse())?;
        has_grown |= count > accepted * SLACK;
        println!("{name:<64}{count:>10.1}{:>+8.1}%", 100.0 * (count / accepted - 1.0));
    }
    match has_grown {
        true => Err("a count has grown; find out why, or run `instructions --accept`".into()),
        false => Ok(()),
    }
}

/// Each contender's name, and its instructions per character or vertex.
fn count() -> Result<Vec<(String, f64)>> {
    let folder = tempfile::tempdir()?;
    let dumps = folder.path().join("dump").display().to_string();
    let output = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", &format!("--callgrind-out-file={dumps}")])
        .args(["--toggle-collect", "--dump-after"].map(|flag| format!("{flag}={MEASURED}")))
        .args([std::env::current_exe()?.as_os_str(), "once".as_ref()])
        .output()
        .map_err(|error| format!("cannot run valgrind ({error}); install it"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let mut counts: Vec<(String, f64)> = Vec::new();
    for (number, line) in (1..).zip(String::from_utf8(output.stdout)?.lines()) {
        let (items, name) = line.split_once('\t').ok_or("`once` printed something else")?;
        let dump = std::fs::read_to_string(format!("{dumps}.{number}"))?;
        let total = dump.lines().find_map(|line| line.strip_prefix("totals: "));
        let total: f64 = total.ok_or("callgrind wrote no total")?.parse()?;
        // Only a contender's last frame counts, since its first may allocate.
        counts.retain(|(other, _)| other != name);
        counts.push((name.to_owned(), total / items.parse::<f64>()?));
    }
    Ok(counts)
}
