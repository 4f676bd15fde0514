//! `mentalis soccer serve`

#![allow(clippy::disallowed_methods, reason = "this is the pitch's socket and clock")]

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use mentalis::soccer::pitch::{Pitch, PlayerId};
use mentalis::soccer::rules::{PlayMode, TEAM_SIZE};
use mentalis::soccer::sexp::MAX_DATAGRAM;

use super::fixture::{LogFile, Rules, headline, scoreline};

/// How long a cycle in synch mode waits for `(done)`, as on rcssserver.
const PATIENCE: Duration = Duration::from_millis(1250);
/// A player who lets it wait so often in a row is taken off.
const MOST_MISSES: u32 = 4;
/// Cycles that a deserted match waits for somebody to reconnect.
const DESERTED: u32 = 50;
/// Datagrams that may queue up. Beyond that the system drops them.
const BACKLOG: usize = 1024;

/// Put the embedded pitch on a UDP port of 127.0.0.1, for one match
///
/// Any client of protocol 18 or 19 can join. The match starts once two teams are there and nobody
/// has joined for a while.
#[derive(clap::Args)]
#[command(after_help = "Example, in three terminals:\n  mentalis soccer serve --rcg match.rcg\n  \
    mentalis soccer team --name Reds\n  mentalis soccer team --name Blues")]
pub struct Arguments {
    /// 0 takes any free port, and prints it
    #[arg(long, default_value_t = 6000)]
    port: u16,
    /// Fixes the player types and the noise
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Go as fast as the players answer, instead of ten cycles a second
    #[arg(long)]
    synch: bool,
    /// Run the clock this many times as fast
    #[arg(long, default_value_t = 1, value_name = "TIMES", value_parser = clap::value_parser!(u32).range(1..=20))]
    speed: u32,
    /// Cycles from the last player's joining to kick-off, and between the halves
    #[arg(long, default_value_t = 100, value_name = "CYCLES")]
    wait: u32,
    /// Start with one team
    #[arg(long)]
    alone: bool,
    /// Send players the true state as well
    #[arg(long)]
    fullstate: bool,
    #[command(flatten)]
    rules: Rules,
    /// Write a game log, which rcssmonitor replays
    #[arg(long, value_name = "FILE.rcg")]
    rcg: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let mut setup = arguments.rules.setup();
    setup.teams_to_start = if arguments.alone { 1 } else { 2 };
    let params = &mut setup.params;
    (params.synch_mode, params.kick_off_wait) = (arguments.synch, arguments.wait);
    (params.fullstate_l, params.fullstate_r) = (arguments.fullstate, arguments.fullstate);
    let cycle = Duration::from_millis(params.simulator_step.into()) / arguments.speed;
    let mut server = Server::open(Pitch::new(setup, arguments.seed), arguments.port, cycle)?;
    let mut log = LogFile::create(arguments.rcg.as_deref(), &server.pitch)?;
    writeln!(out, "Waiting for players on {}", server.door.local_addr()?)?;
    let (mut told, mut deserted) = (0, 0);
    while server.pitch.mode() != PlayMode::TimeOver && deserted < DESERTED {
        out.flush()?;
        server.play_a_cycle();
        let pitch = &server.pitch;
        log.record(pitch)?;
        for line in pitch.calls()[told..].iter().filter_map(|call| headline(pitch, call)) {
            writeln!(out, "{line}")?;
        }
        told = pitch.calls().len();
        deserted = if told > 0 && pitch.players().next().is_none() { deserted + 1 } else { 0 };
    }
    log.finish()?;
    writeln!(out, "{}", scoreline(&server.pitch))?;
    match server.pitch.mode() {
        PlayMode::TimeOver => Ok(true),
        _ => Err(io::Error::other("all players left before the end")),
    }
}

struct Datagram {
    bytes: Vec<u8>,
    sender: SocketAddr,
    is_at_the_door: bool,
}

struct Server {
    pitch: Pitch,
    /// Players join at one port and are answered from another, as on rcssserver.
    door: UdpSocket,
    inside: UdpSocket,
    arrivals: Receiver<Datagram>,
    addresses: [Option<SocketAddr>; 2 * TEAM_SIZE],
    misses: [u32; 2 * TEAM_SIZE],
    cycle: Duration,
    cycle_began: Instant,
}

impl Server {
    fn open(pitch: Pitch, port: u16, cycle: Duration) -> io::Result<Server> {
        let bind = |port| {
            UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
                io::Error::other(format!("cannot listen on 127.0.0.1:{port}: {error}"))
            })
        };
        let (door, inside, (queue, arrivals)) = (bind(port)?, bind(0)?, sync_channel(BACKLOG));
        for (socket, is_at_the_door) in [(&door, true), (&inside, false)] {
            let (socket, queue) = (socket.try_clone()?, queue.clone());
            std::thread::spawn(move || forward(&socket, is_at_the_door, &queue));
        }
        let (addresses, misses) = Default::default();
        Ok(Server {
            pitch,
            door,
            inside,
            arrivals,
            addresses,
            misses,
            cycle,
            cycle_began: Instant::now(),
        })
    }

    fn play_a_cycle(&mut self) {
        let is_synch = self.pitch.params().synch_mode;
        // Even synch mode takes its time while players may still be on their way.
        let is_paced = !is_synch || self.pitch.time() == 0 || self.pitch.players().next().is_none();
        let due = self.cycle_began + self.cycle;
        while is_paced && self.listen(due) {}
        if is_synch {
            self.wait_for_all();
        }
        // A late cycle is not made up for by a hurried one.
        let now = Instant::now();
        self.cycle_began = if is_synch || now > due + self.cycle / 4 { now } else { due };
        self.pitch.step();
        self.send_mail();
    }

    fn wait_for_all(&mut self) {
        while self.pitch.awaited().next().is_some() && self.listen(self.cycle_began + PATIENCE) {}
        let late: Vec<_> = self.pitch.awaited().collect();
        for id in PlayerId::all() {
            let misses = &mut self.misses[id.index()];
            *misses = if late.contains(&id) { *misses + 1 } else { 0 };
            if *misses == MOST_MISSES {
                crate::complain(format_args!(
                    "warning: player {} {} is silent, and was taken off",
                    id.side(),
                    id.number()
                ));
                self.pitch.leave(id);
            }
        }
    }

    /// Takes one datagram. False if none came in time.
    fn listen(&mut self, until: Instant) -> bool {
        let patience = until.checked_duration_since(Instant::now());
        let Some(datagram) =
            patience.and_then(|patience| self.arrivals.recv_timeout(patience).ok())
        else {
            return false;
        };
        let Datagram { bytes, sender, is_at_the_door } = datagram;
        let known = self
            .pitch
            .players()
            .map(|player| player.id)
            .find(|id| self.addresses[id.index()] == Some(sender));
        match (known, is_at_the_door) {
            (Some(id), false) => self.pitch.receive(id, &bytes),
            (Some(_), true) => {
                send(&self.inside, b"(error only_init_allowed_on_init_port)\0", sender)
            }
            (None, true) => match self.pitch.join(&bytes) {
                Ok(id) => self.addresses[id.index()] = Some(sender),
                Err(refusal) => send(&self.door, format!("{refusal}\0").as_bytes(), sender),
            },
            (None, false) => {}
        }
        self.send_mail();
        true
    }

    fn send_mail(&mut self) {
        for (id, address) in PlayerId::all().zip(self.addresses) {
            if let Some(address) = address {
                self.pitch.deliver(id, |datagram| send(&self.inside, datagram, address));
            }
        }
    }
}

/// A datagram that cannot be sent is lost, as any may be.
fn send(socket: &UdpSocket, datagram: &[u8], address: SocketAddr) {
    let _ = socket.send_to(datagram, address);
}

/// An error concerns one datagram, such as an earlier one to a player who has gone.
fn forward(socket: &UdpSocket, is_at_the_door: bool, queue: &SyncSender<Datagram>) {
    let mut buffer = [0; MAX_DATAGRAM];
    loop {
        if let Ok((length, sender)) = socket.recv_from(&mut buffer)
            && queue
                .send(Datagram { bytes: buffer[..length].to_vec(), sender, is_at_the_door })
                .is_err()
        {
            return;
        }
    }
}
