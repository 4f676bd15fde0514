//! One player's UDP connection to a server.

#![allow(clippy::disallowed_methods, reason = "the players' one way to the network and the clock")]

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use mentalis::soccer::sexp::MAX_DATAGRAM;
use mentalis::soccer::{Cue, Player, Standing};

/// The longest that a wish to stop goes unnoticed.
const GLANCE: Duration = Duration::from_millis(250);
/// A server that is only slow would give a second greeting a second shirt, so this is long.
const GREET_AGAIN: Duration = Duration::from_secs(2);
const FOR_SIGHT: Duration = Duration::from_millis(50);
const FOR_SPEECH: Duration = Duration::from_millis(3);
/// The most datagrams that are read before acting, so that a flood cannot stop a player.
const BACKLOG: usize = 500;
const BUSY: &str = "cannot_reconnect_while_playon";

#[derive(Clone, Copy)]
pub struct Server<'a> {
    pub address: SocketAddr,
    /// How long it may be silent.
    pub patience: Duration,
    /// Set when the user wants the players to leave.
    pub stop: &'a AtomicBool,
}

pub struct Link<'a> {
    pub player: Player,
    server: Server<'a>,
    socket: UdpSocket,
    buffer: Vec<u8>,
    timeout: Duration,
    last_heard: Instant,
}

impl<'a> Link<'a> {
    /// Returns once the player has a shirt, or is told to stop.
    pub fn join(player: Player, server: Server<'a>) -> io::Result<Link<'a>> {
        let is_local = server.address.ip().is_loopback();
        let own = if is_local { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let (socket, buffer) = (UdpSocket::bind((own, 0))?, vec![0; MAX_DATAGRAM]);
        let (timeout, last_heard) = (Duration::ZERO, Instant::now());
        let mut link = Link { player, server, socket, buffer, timeout, last_heard };
        link.greet()?;
        let answered = Instant::now();
        while link.player.shirt().is_none() && !link.is_stopped() {
            if answered.elapsed() > server.patience {
                return Err(io::Error::other("the server has answered, but has given no shirt"));
            }
            link.serve()?;
        }
        Ok(link)
    }

    /// The answer comes from a new port, where all else has to go.
    fn greet(&mut self) -> io::Result<()> {
        let (address, mut next_greeting) = (self.server.address, Instant::now());
        while !self.is_stopped() {
            if self.last_heard.elapsed() > self.server.patience {
                return Err(io::Error::other(format!(
                    "no answer from {address}; is a server running there?"
                )));
            }
            if Instant::now() >= next_greeting {
                self.socket.send_to(self.player.greeting(), address)?;
                next_greeting = Instant::now() + GREET_AGAIN;
            }
            let sender = match self.listen(GLANCE) {
                // Some systems report so that nobody has the port. The server may be starting.
                Err(error) if is_unreachable(&error) => None,
                heard => heard?,
            };
            match (sender, self.player.standing()) {
                (None, _) => {}
                (_, Standing::Refused(reason)) if reason == BUSY => {
                    next_greeting = Instant::now() + GLANCE;
                }
                (_, Standing::Refused(reason)) => return Err(io::Error::other(explain(&reason))),
                (Some(sender), _) => return self.socket.connect(sender),
            }
        }
        Ok(())
    }

    pub fn is_stopped(&self) -> bool {
        self.server.stop.load(Ordering::Relaxed)
    }

    /// Waits for the next cycle, or for a short while, and answers it.
    pub fn serve(&mut self) -> io::Result<()> {
        let Server { address, patience, .. } = self.server;
        match self.exchange() {
            Err(error) if !is_unreachable(&error) => Err(error),
            // The last words of a server that has closed may still be waiting.
            Err(_) if self.drain().is_ok() && self.player.standing() == Standing::Finished => {
                Ok(())
            }
            Err(_) => Err(io::Error::other(format!("the server at {address} has gone away"))),
            Ok(()) if self.last_heard.elapsed() > patience => {
                let seconds = patience.as_secs_f64();
                Err(io::Error::other(format!(
                    "the server at {address} has gone silent for {seconds} s"
                )))
            }
            Ok(()) => Ok(()),
        }
    }

    fn exchange(&mut self) -> io::Result<()> {
        if self.player.cue() == Cue::Wait {
            self.listen(GLANCE)?;
        }
        let begun = Instant::now();
        loop {
            let wait = match self.player.cue() {
                Cue::Wait => return Ok(()),
                Cue::AfterSight => FOR_SIGHT,
                Cue::Soon => FOR_SPEECH,
                Cue::Now => break,
            };
            if begun.elapsed() >= wait {
                break;
            }
            self.listen(wait)?;
        }
        // Acting on an old cycle would leave the player a cycle behind for good.
        self.drain()?;
        self.player.act().map_or(Ok(()), |orders| self.socket.send(orders).map(drop))
    }

    fn drain(&mut self) -> io::Result<()> {
        self.socket.set_nonblocking(true)?;
        for _ in 0..BACKLOG {
            if self.take_one().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                break;
            }
        }
        self.socket.set_nonblocking(false)
    }

    /// The sender, if a message that the player knows comes in time.
    fn listen(&mut self, timeout: Duration) -> io::Result<Option<SocketAddr>> {
        if std::mem::replace(&mut self.timeout, timeout) != timeout {
            self.socket.set_read_timeout(Some(timeout))?;
        }
        self.take_one().or_else(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted => Ok(None),
            _ => Err(error),
        })
    }

    fn take_one(&mut self) -> io::Result<Option<SocketAddr>> {
        let (length, sender) = self.socket.recv_from(&mut self.buffer)?;
        let is_known = self.player.receive(&self.buffer[..length]);
        if is_known {
            self.last_heard = Instant::now();
        }
        Ok(is_known.then_some(sender))
    }
}

/// However a player ends, a server in synch mode must not go on waiting for it.
impl Drop for Link<'_> {
    fn drop(&mut self) {
        let _ = self.socket.send(Player::FAREWELL);
    }
}

fn is_unreachable(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset)
}

fn explain(refusal: &str) -> String {
    let meaning = match refusal {
        "no_more_team" => "two other teams are on the pitch",
        "no_more_player_or_goalie_or_illegal_client_version" => {
            "the team is full or has a keeper already, or the server is older than version 19; \
             another team needs another --name, and one that returns needs --reconnect"
        }
        "no_such_team_or_player" => "no player of this team has had that number",
        "red_carded_player" => "that player has been sent off",
        _ if refusal.contains("teamname") => "it does not take this team name",
        _ => return format!("the server refused: {refusal}"),
    };
    format!("the server refused: {meaning} ({refusal})")
}
