//! Colours. Each reads well on a light and on a dark background.

use owo_colors::{Style, XtermColors};

use crate::robots::Verdict;

/// How a stream looks. The default has no colour and no width.
#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    pub coloured: bool,
    /// The terminal's columns, if the stream is one. Prose is wrapped only then.
    pub width: Option<usize>,
}

const WHITE: u8 = 231;
const RED: u8 = 124;
const GREEN: u8 = 28;
const AMBER: u8 = 166;

impl Theme {
    fn style(self, style: Style) -> Style {
        if self.coloured { style } else { Style::new() }
    }

    pub fn strong(self) -> Style {
        self.style(Style::new().bold())
    }

    pub fn faint(self) -> Style {
        self.style(Style::new().dimmed())
    }

    pub fn good(self) -> Style {
        self.style(Style::new().green().bold())
    }

    pub fn bad(self) -> Style {
        self.style(Style::new().red().bold())
    }

    pub fn caution(self) -> Style {
        self.style(Style::new().color(XtermColors::from(AMBER)))
    }

    pub fn verdict(self, verdict: Verdict) -> Style {
        match verdict {
            Verdict::Allowed => self.good(),
            Verdict::Blocked => self.bad(),
            Verdict::Undetermined => self.caution(),
        }
    }

    /// A background for a whole line.
    pub fn highlight(self, verdict: Verdict) -> Style {
        let background = match verdict {
            Verdict::Allowed => GREEN,
            Verdict::Blocked => RED,
            Verdict::Undetermined => AMBER,
        };
        self.style(
            Style::new().bold().color(XtermColors::from(WHITE)).on_color(XtermColors::from(background)),
        )
    }
}

/// The sign that carries a verdict where there is no colour.
pub fn icon(verdict: Verdict) -> char {
    match verdict {
        Verdict::Allowed => '✓',
        Verdict::Blocked => '✗',
        Verdict::Undetermined => '?',
    }
}
