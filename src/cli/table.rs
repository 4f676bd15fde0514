//! Tables in plain text.

use std::io::{self, Write};

use ratatui::text::Span;

/// The first column is set to the left, and the others to the right.
pub fn print_table(rows: &[Vec<String>], out: &mut impl Write) -> io::Result<()> {
    let width_of = |cell: &String| Span::raw(cell).width();
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(width_of).max();
    let widths: Vec<_> = (0..).map_while(widest).collect();
    for row in rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width - width_of(cell));
            if column == 0 { format!("{cell}{gap}") } else { format!("   {gap}{cell}") }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
