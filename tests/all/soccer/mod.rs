mod client;
mod driver;
mod loopback;
mod matches;
mod pitch;
mod real_server;
mod serve;

use mentalis::soccer::pitch::PlayerId;
use mentalis::soccer::rules::Side;

/// `L7` or `R1`.
fn id(tag: &str) -> PlayerId {
    let side: Side = tag[..1].to_lowercase().parse().unwrap();
    PlayerId::new(side, tag[1..].parse().unwrap()).unwrap()
}
