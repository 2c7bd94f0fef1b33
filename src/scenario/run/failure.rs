//! Why a scenario stopped.

use crate::host::Game;
use crate::text::{Diagnostic, Span};

pub(crate) type Tried<T = ()> = Result<T, Box<Failure>>;

pub(crate) struct Failure {
    pub kind: Kind,
    pub diagnostic: Diagnostic,
    /// The game at that moment.
    pub game: Option<Game>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The line makes no sense, whatever the rules say.
    Invalid,
    UnknownCard,
    /// The rules do not allow the action.
    Illegal,
    Unanswered,
    Unused,
    Check,
    /// A budget ran out.
    Fault,
}

impl Failure {
    pub fn new(kind: Kind, span: Span, message: impl Into<String>) -> Box<Failure> {
        let code = match kind {
            Kind::Invalid => "scenario-invalid",
            Kind::UnknownCard => "unknown-card",
            Kind::Illegal => "illegal-action",
            Kind::Unanswered => "unanswered-question",
            Kind::Unused => "unused-answer",
            Kind::Check => "check-failed",
            Kind::Fault => "game-fault",
        };
        Box::new(Failure { kind, diagnostic: Diagnostic::error(code, span, message), game: None })
    }

    pub fn invalid(span: Span, message: impl Into<String>) -> Box<Failure> {
        Failure::new(Kind::Invalid, span, message)
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Failure> {
        self.diagnostic = self.diagnostic.with_help(help);
        self
    }

    pub fn related(mut self: Box<Self>, span: Span, label: &str) -> Box<Failure> {
        self.diagnostic = self.diagnostic.with_related(span, label);
        self
    }

    pub fn suggesting(mut self: Box<Self>, name: Option<&str>) -> Box<Failure> {
        self.diagnostic = self.diagnostic.with_suggestion(name);
        self
    }

    /// Notes the game, unless a closer look already has.
    pub fn during(mut self: Box<Self>, game: &Game) -> Box<Failure> {
        self.game.get_or_insert_with(|| game.clone());
        self
    }

    /// How far the game had got.
    pub fn progress(&self) -> usize {
        self.game.as_ref().map_or(0, |game| game.state().history.len())
    }
}
