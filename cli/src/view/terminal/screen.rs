//! What standard output can show.

use std::env;
use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::num::NonZeroU16;

use crate::view::look::{Look, SHADES};
use crate::view::palette::Rgb;

/// The columns and rows of a pipe or a file, unless `COLUMNS` and `LINES` say otherwise.
const PIPE: (usize, usize) = (120, 120);
const INDEXED_SHADES: [u8; 5] = [4, 10, 24, 36, 47];
const RESET: &str = "\x1b[0m";

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub cols: usize,
    pub rows: usize,
    pub colours: Colours,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colours {
    None,
    Indexed,
    Full,
}

/// Some text, and the colours of its letters and of their ground.
pub struct Span {
    pub text: String,
    pub ink: Rgb,
    pub ground: Rgb,
}

impl Screen {
    pub fn of_stdout() -> Self {
        let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let number = |name| Some(setting(name)?.parse::<NonZeroU16>().ok()?.get().into());
        let window = Self::is_interactive().then(crossterm::terminal::size);
        let (cols, rows) = match window {
            Some(Ok((cols @ 1.., rows @ 1..))) => (cols.into(), rows.into()),
            _ => (
                number("COLUMNS").unwrap_or(PIPE.0),
                number("LINES").unwrap_or(PIPE.1),
            ),
        };
        let colours = match setting("COLORTERM").as_deref() {
            _ if window.is_none() || setting("NO_COLOR").is_some() => Colours::None,
            Some("truecolor" | "24bit") => Colours::Full,
            _ => Colours::Indexed,
        };
        Self {
            cols,
            rows,
            colours,
        }
    }

    /// Whether standard output is a terminal that obeys escape codes.
    pub fn is_interactive() -> bool {
        #[cfg(windows)]
        let obeys = crossterm::ansi_support::supports_ansi();
        #[cfg(not(windows))]
        let obeys = env::var_os("TERM").is_none_or(|name| name != "dumb");
        io::stdout().is_terminal() && obeys
    }

    /// A look that this screen can show. Of 256 colours, only a few make a steady ramp.
    pub fn best_for(&self, look: Look) -> Look {
        match look {
            Look::Arrives(shade) if self.colours == Colours::Indexed => Look::Arrives(
                INDEXED_SHADES[usize::from(shade) * INDEXED_SHADES.len() / usize::from(SHADES)],
            ),
            look => look,
        }
    }

    /// The spans side by side, leaving the terminal in its own colours.
    pub fn paint(&self, spans: impl IntoIterator<Item = Span>) -> String {
        let (mut out, mut current) = (String::new(), None);
        for Span { text, ink, ground } in spans {
            if self.colours != Colours::None && current != Some((ink, ground)) {
                current = Some((ink, ground));
                let _ = write!(out, "\x1b[38;{};48;{}m", self.code(ink), self.code(ground));
            }
            out += &text;
        }
        out + current.map_or("", |_| RESET)
    }

    fn code(&self, colour: Rgb) -> String {
        let [red, green, blue] = colour.0;
        match self.colours {
            Colours::Full => format!("2;{red};{green};{blue}"),
            _ => format!("5;{}", 16 + colour.nearest(indexed_colours())),
        }
    }
}

/// Xterm's colours from 16 on, which no theme changes: a cube, then greys.
fn indexed_colours() -> impl Iterator<Item = Rgb> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let cube = (0..216).map(move |at| Rgb([at / 36, at / 6 % 6, at % 6].map(level)));
    cube.chain((0..24).map(|step| Rgb([8 + 10 * step; 3])))
}
