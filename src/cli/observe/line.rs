//! One line of what was seen.

use mentalis::{Error, Fact};

pub enum Line {
    Blank,
    Gap,
    Action(Fact),
    /// With whether it holds, if that is known.
    Fact(Fact, Option<bool>),
}

/// The line, and the character that it names.
pub fn read(text: &str) -> Result<(Option<&str>, Line), Error> {
    let text = without_comment(text.trim_start_matches('\u{feff}')).trim();
    // A `:` may join the parts of a word, but never ends one.
    let is_name = |who: &&str| !who.contains(|c: char| c == '"' || c.is_whitespace());
    let mut ends =
        text.match_indices(':').filter(|(at, _)| text[at + 1..].starts_with(char::is_whitespace));
    let named = ends.next().and_then(|(at, _)| {
        Some((Some(text[..at].trim_end()).filter(is_name)?, text[at + 1..].trim_start()))
    });
    let (who, text) = named.map_or((None, text), |(who, rest)| (Some(who), rest));
    let mut after_sign = text.chars();
    let line = match after_sign.next() {
        None => Line::Blank,
        _ if text == "..." || text == "…" => Line::Gap,
        Some('+') => Line::Fact(after_sign.as_str().parse()?, Some(true)),
        Some('-' | '~' | '¬') => Line::Fact(after_sign.as_str().parse()?, Some(false)),
        Some('?') => Line::Fact(after_sign.as_str().parse()?, None),
        _ => Line::Action(text.parse()?),
    };
    Ok((who, line))
}

fn without_comment(text: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |&(at, character): &(usize, char)| {
        is_quoted ^= character == '"';
        !is_quoted && text[at..].starts_with("//")
    };
    text.char_indices().find(starts_comment).map_or(text, |(at, _)| &text[..at])
}
