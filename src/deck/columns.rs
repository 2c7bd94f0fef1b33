//! Tells what the columns of a table hold, from its header row or from its cells.

use super::Section;
use super::card_line::{self, category_section, is_number, starts_with_error_value};
use super::heading;

/// The titles of each kind of column, as [`title`] gives them, the surest first.
const NAME_TITLES: [&str; 9] =
    ["cardname", "name", "card", "cards", "karte", "carte", "carta", "nom", "nombre"];
const COUNT_TITLES: [&str; 15] = [
    "quantity",
    "qty",
    "count",
    "amount",
    "copies",
    "quantityx",
    "totalqty",
    "anzahl",
    "quantité",
    "cantidad",
    "main",
    "maindeck",
    "mainboard",
    "number",
    "#",
];
const SIDE_TITLES: [&str; 5] = ["sideboarded", "sideboard", "issideboard", "side", "sb"];
const BOARD_TITLES: [&str; 4] = ["board", "section", "zone", "deck"];

#[derive(Default)]
pub(super) struct Columns {
    pub name: usize,
    pub count: Option<usize>,
    /// A second count, where one column counts the main deck and another the sideboard.
    pub side_count: Option<usize>,
    /// None, without a header row.
    pub titles: Vec<String>,
}

impl Columns {
    /// The columns that a row names, if it is a header.
    pub fn from_header(cells: &[String]) -> Option<Columns> {
        let titles: Vec<String> = cells.iter().map(|cell| title(cell)).collect();
        let find = |wanted: &[&str]| {
            wanted.iter().find_map(|wanted| titles.iter().position(|title| title == wanted))
        };
        let (name, count) = (find(&NAME_TITLES)?, find(&COUNT_TITLES));
        let counts_main = count.is_some_and(|at| titles[at].starts_with("main"));
        let side_count = find(&SIDE_TITLES).filter(|_| counts_main);
        Some(Columns { name, count, side_count, titles })
    }

    /// The columns that a row shows, if it has a count and a name in cells of their own.
    pub fn from_card(cells: &[String]) -> Option<Columns> {
        let name = cells.iter().position(|cell| is_name(cell))?;
        let is_plain_line = card_line::read(&cells[name]).count.is_some();
        let before = cells[..name].iter().rposition(|cell| is_count(cell));
        let after = cells.iter().position(|cell| is_count(cell)).filter(|_| !is_plain_line);
        Some(Columns { name, count: Some(before.or(after)?), ..Columns::default() })
    }

    /// Where a row's other cells say that its card goes.
    pub fn section(&self, cells: &[String]) -> Option<Section> {
        let others = cells
            .iter()
            .enumerate()
            .filter(|(at, _)| ![Some(self.name), self.count, self.side_count].contains(&Some(*at)));
        others.filter_map(|(at, cell)| self.section_in(at, cell)).min()
    }

    fn section_in(&self, column: usize, cell: &str) -> Option<Section> {
        let Some(title) = self.titles.get(column) else {
            return heading::section(cell).filter(|section| *section != Section::Tokens);
        };
        let if_set = |section: Section| is_yes(cell).then_some(section);
        match title.as_str() {
            "commander" | "iscommander" => if_set(Section::Commander),
            "companion" | "iscompanion" => if_set(Section::Companion),
            "maybeboard" | "ismaybeboard" => if_set(Section::LeftOut),
            "category" | "categories" | "type" => cell.split(',').next().and_then(category_section),
            title if SIDE_TITLES.contains(&title) => {
                if_set(Section::Sideboard).or_else(|| heading::section(cell))
            }
            title if BOARD_TITLES.contains(&title) => heading::section(cell),
            _ => None,
        }
    }

    /// The cell of a row that should name a board, and names none that is known.
    pub fn unknown_board<'a>(&self, cells: &'a [String]) -> Option<&'a String> {
        let at = self.titles.iter().position(|title| matches!(title.as_str(), "board" | "zone"))?;
        cells.get(at).filter(|cell| !cell.is_empty() && heading::read(cell).is_none())
    }

    /// Whether a row goes on into a second list, set beside the first.
    pub fn has_second_list(&self, cells: &[String]) -> bool {
        let Some(name_title) = self.titles.get(self.name) else {
            let rest = cells.get(self.name + 1..).unwrap_or_default();
            return rest
                .windows(3)
                .any(|it| it[0].is_empty() && is_count(&it[1]) && is_name(&it[2]));
        };
        let mut rest = self.titles.iter().zip(cells).skip(self.name + 1);
        rest.any(|(title, cell)| title == name_title && !cell.is_empty())
    }
}

/// A header cell without its case, spaces and punctuation.
fn title(cell: &str) -> String {
    cell.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '#', "")
}

fn is_yes(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    matches!(cell.as_str(), "yes" | "y" | "true" | "1" | "x" | "ja" | "wahr" | "oui" | "vrai")
}

/// A count without what spreadsheets and people add to it, as in `4.0` and `4x`.
pub(super) fn bare_count(cell: &str) -> &str {
    let count = cell.trim_matches(['x', 'X', '×', ' ']);
    match count.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ if is_number(count) => count,
        _ => cell,
    }
}

/// Whether a cell is meant as a count, even a wrong one.
pub(super) fn is_count(cell: &str) -> bool {
    is_number(bare_count(cell)) || starts_with_error_value(cell)
}

pub(super) fn is_name(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !is_count(cell) && heading::section(cell).is_none()
}
