//! Processes and sockets for tests that cross 127.0.0.1.

use std::io::{BufRead, BufReader, read_to_string};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

/// A process that ends with its test.
pub struct Process {
    pub child: Child,
    out: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap_or_else(|error| panic!("cannot start it: {error}"));
        Process { out: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// `mentalis soccer`, with arguments that hold no spaces and then any others.
    pub fn soccer(words: &str, more: &[&str]) -> Process {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mentalis"));
        Process::start(command.arg("soccer").args(words.split(' ')).args(more))
    }

    /// Waits for the next line that it prints.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.out.read_line(&mut line).unwrap() > 0, "it ended: {:?}", self.finish());
        line.trim_end().to_owned()
    }

    /// The exit code, what else it printed, and its standard error.
    pub fn finish(&mut self) -> (i32, String, String) {
        let errors = self.child.stderr.take().unwrap();
        std::thread::scope(|scope| {
            let errors = scope.spawn(|| read_to_string(errors).unwrap());
            let out = read_to_string(&mut self.out).unwrap();
            (self.child.wait().unwrap().code().unwrap(), out, errors.join().unwrap())
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The embedded pitch on a free port.
pub struct Server {
    pub process: Process,
    pub door: SocketAddr,
}

impl Server {
    pub fn start(options: &[&str]) -> Server {
        let mut process = Process::soccer("serve --port 0", options);
        Server { door: process.line().rsplit(' ').next().unwrap().parse().unwrap(), process }
    }
}

/// `mentalis soccer team` or `player`, sent to a port.
pub fn join(address: SocketAddr, words: &str) -> Process {
    Process::soccer(words, &["--port", &address.port().to_string()])
}

pub fn socket(patience: Duration) -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(patience)).unwrap();
    socket
}

pub fn receive(socket: &UdpSocket) -> Option<(Vec<u8>, SocketAddr)> {
    let mut buffer = [0; 8192];
    socket.recv_from(&mut buffer).ok().map(|(length, sender)| (buffer[..length].to_vec(), sender))
}
