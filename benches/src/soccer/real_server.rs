//! The built-in team and a rival in one match on rcssserver, each timed by the shell that runs it.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Outcome;
use crate::timing::require;

/// Shell commands. The rival's must start eleven players for port 6000.
const COMMANDS: [&str; 3] = ["RCSSSERVER", "MENTALIS", "RIVAL"];
const RULES: &str = "server::auto_mode=true server::connect_wait=3000 server::game_over_wait=10 \
    server::nr_extra_halfs=0 server::penalty_shoot_outs=false server::game_logging=false \
    server::text_logging=false";
/// The lengths of a half, in seconds. What the short match costs is taken for starting up.
const SHORT: u32 = 1;
const FULL: u32 = 300;

fn start(command: &str) -> Outcome<Child> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{command}\nwait\ntimes")]).stdout(Stdio::piped());
    Ok(shell.stderr(Stdio::null()).spawn()?)
}

/// What it printed, and the processor seconds of all that it started.
fn finish(shell: Child) -> Outcome<(String, f64)> {
    let out = String::from_utf8_lossy(&shell.wait_with_output()?.stdout).into_owned();
    let seconds = |time: &str| -> Outcome<f64> {
        let (minutes, seconds) = time.split_once('m').ok_or("`times` printed no time")?;
        Ok(60.0 * minutes.parse::<f64>()? + seconds.trim_end_matches('s').parse::<f64>()?)
    };
    let total = out.split_whitespace().rev().take(2).map(seconds).sum::<Outcome<f64>>()?;
    Ok((out, total))
}

/// Our team's last words; and the seconds of the server, our team and the rival.
fn play(commands: &[String], is_synch: bool, half: u32) -> Outcome<(String, [f64; 3])> {
    let options = format!("{RULES} server::synch_mode={is_synch} server::half_time={half}");
    let server = start(&format!("{} {options}", commands[0]))?;
    std::thread::sleep(Duration::from_secs(1));
    let ours = start(&format!("{} soccer team", commands[1]))?;
    let rival = start(&format!("exec 3>&1 >/dev/null\n{}\nexec >&3", commands[2]))?;
    let [(log, server), (words, ours), (_, rival)] =
        [finish(server)?, finish(ours)?, finish(rival)?];
    require("the count of players", log.matches(") player (").count(), 22)?;
    let end = format!(" after {} cycles", 20 * half);
    let summary = words.lines().find(|line| line.contains(&end)).ok_or("our team left early")?;
    Ok((summary.to_owned(), [server, ours, rival]))
}

/// `pitch` is what the embedded pitch takes for a match, in seconds.
pub fn compare(pitch: f64) -> Outcome {
    let Ok(commands) = COMMANDS.map(std::env::var).into_iter().collect::<Result<Vec<_>, _>>()
    else {
        println!("  Set {} to play on rcssserver too.", COMMANDS.join(", "));
        return Ok(());
    };
    for (is_synch, timing) in [(true, "synch mode"), (false, "real time")] {
        let (_, starting) = play(&commands, is_synch, SHORT)?;
        let (summary, whole) = play(&commands, is_synch, FULL)?;
        let [server, ours, rival] = [0, 1, 2].map(|at| whole[at] - starting[at]);
        let micros = |seconds: f64| seconds * 1e6 / f64::from(11 * 20 * (FULL - SHORT));
        println!("\nOn rcssserver, in {timing}: {summary}");
        println!("  {:<44}{server:10.2} s {:9.1}x the pitch", "the server", server / pitch);
        println!("  {:<44}{:10.1} µs", "our player's cycle", micros(ours));
        println!("  {:<44}{:10.1} µs{:9.1}x ours", "the rival's", micros(rival), rival / ours);
    }
    Ok(())
}
