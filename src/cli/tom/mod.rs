//! `mentalis tom`

use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &mut impl Write) -> io::Result<bool> {
    Err(io::Error::other("this command is not built yet"))
}
