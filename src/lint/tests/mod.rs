mod catalog;
mod damage;
mod design;
mod help;
mod rules;

use crate::{Diagnostics, Library};

fn problems(script: &str) -> Diagnostics {
    Library::builder().samples(false).script("example.card", script).build_lenient().1
}

fn codes(problems: &Diagnostics) -> Vec<&str> {
    problems.iter().map(|(found, _)| found.code()).collect()
}
