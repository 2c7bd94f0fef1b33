//! Functions that a script declares with `extern`, and the host supplies.

use crate::text::Span;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExternDef {
    pub name: String,
    pub parameters: Vec<ExternType>,
    pub result: Option<ExternType>,
    pub span: Span,
}

/// A type that can pass between a script and its host, and be written into a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExternType {
    pub item: ExternItem,
    pub list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExternItem {
    Int,
    Bool,
    Name,
    Player,
}

impl fmt::Display for ExternType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.list { write!(f, "List<{:?}>", self.item) } else { write!(f, "{:?}", self.item) }
    }
}

impl ExternDef {
    /// As a host writes it, such as `weather(Player) -> Int`.
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(ToString::to_string).collect();
        let result = self.result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
        format!("{}({}){result}", self.name, parameters.join(", "))
    }
}
