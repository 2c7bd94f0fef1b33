//! Reads CSV exports and spreadsheets.

use super::columns::{Columns, bare_count, is_count, is_name};
use super::rows::{Listed, Row, Rows};
use super::{Section, card_line, doubt, heading, plain};

const DELIMITERS: [u8; 3] = *b",;\t";
/// Each cell takes memory, and no deck needs more.
const MOST_CELLS: usize = 1_000_000;
/// How far down a header row is looked for.
const MOST_TITLE_ROWS: usize = 20;

struct Record<'a> {
    /// As the file has it, from the byte `start`.
    text: &'a str,
    start: usize,
    follows_blank: bool,
    cells: Vec<String>,
    /// The cells, with a name that has a comma and no quotes made one again.
    rejoined: Vec<String>,
}

pub(super) struct Table<'a> {
    records: Vec<Record<'a>>,
    /// None, if each row is one cell that holds a line of plain text.
    columns: Option<Columns>,
    /// The first record that is neither a title nor the header.
    body: usize,
}

impl<'a> Table<'a> {
    /// `None` if the text is no table.
    pub fn find(text: &'a str) -> Option<Table<'a>> {
        let mut splits: Vec<Vec<Record<'a>>> =
            DELIMITERS.into_iter().map(|delimiter| records(text, delimiter)).collect();
        let (at, (columns, body)) = [by_full_header, by_cells, by_header_of_names, by_single_cells]
            .into_iter()
            .find_map(|recognise| {
                splits.iter().enumerate().find_map(|(at, records)| Some((at, recognise(records)?)))
            })?;
        Some(Table { records: splits.swap_remove(at), columns, body })
    }

    pub fn read(&self, rows: &mut Rows) {
        let (top, body) = self.records.split_at(self.body);
        if let Some((header, titles)) = top.split_last() {
            for title in titles {
                title.read_as_title(rows);
            }
            match &self.columns {
                Some(columns) if columns.titles.is_empty() => {
                    header.warn(
                        "this row is read as a header",
                        "name the columns `Count` and `Name`",
                        rows,
                    );
                }
                Some(columns) if columns.count.is_none() && header.filled().count() > 1 => {
                    header.warn(
                        "no column holds counts, so each row is one copy",
                        "name that column `Count`",
                        rows,
                    );
                }
                _ => {}
            }
        }
        for record in body {
            if record.follows_blank {
                rows.push(Row::Blank);
            }
            if record.text.contains('\n') && record.text.matches('"').count() % 2 == 1 {
                rows.fail(rows.span(record.start, 1), "a quote in this row is never closed");
            } else if top.last().is_none_or(|header| header.cells != record.cells) {
                record.read(self.columns.as_ref(), rows);
            }
        }
    }
}

/// The columns of a table, and where its body starts.
type Shape = (Option<Columns>, usize);

fn by_full_header(records: &[Record<'_>]) -> Option<Shape> {
    records.iter().take(MOST_TITLE_ROWS).enumerate().find_map(|(at, record)| {
        let columns = Columns::from_header(&record.cells)?;
        columns.count.is_some().then_some((Some(columns), at + 1))
    })
}

fn by_cells(records: &[Record<'_>]) -> Option<Shape> {
    let columns_of =
        |record: &Record<'_>| Columns::from_card(&record.rejoined).filter(|_| !record.is_comment());
    // A header of names says that the numbers are something else, such as collector numbers.
    let is_numbered = |title: &String| title.contains("collector") || title.ends_with("id");
    let header = Columns::from_header(&records.first()?.cells);
    let cards = records.iter().filter_map(columns_of).count();
    if cards * 3 < records.len() || header.is_some_and(|it| it.titles.iter().any(is_numbered)) {
        return None;
    }
    let (first, columns) =
        records.iter().enumerate().find_map(|(at, record)| Some((at, columns_of(record)?)))?;
    let is_header = |record: &Record<'_>| {
        !record.is_comment() && record.rejoined.iter().filter(|cell| is_name(cell)).count() > 1
    };
    let header = records[..first].iter().position(is_header);
    Some((Some(columns), header.map_or(0, |at| at + 1)))
}

fn by_header_of_names(records: &[Record<'_>]) -> Option<Shape> {
    let columns = Columns::from_header(&records.first()?.cells)?;
    let has_counts = records.iter().any(|record| card_line::read(record.text).count.is_some());
    (!has_counts).then_some((Some(columns), 1))
}

fn by_single_cells(records: &[Record<'_>]) -> Option<Shape> {
    let is_exported = |it: &Record<'_>| it.text.starts_with('"') || it.text.ends_with([',', ';']);
    let is_single = |it: &Record<'_>| it.rejoined.iter().filter(|it| !it.is_empty()).count() <= 1;
    let is_split = |it: &Record<'_>| it.cells.first().is_some_and(|cell| cell != it.text);
    let has_exported_row = records.iter().any(|it| is_exported(it) && is_split(it));
    (has_exported_row && records.iter().all(is_single)).then_some((None, 0))
}

fn records(text: &str, delimiter: u8) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    let delimiters = memchr::memchr_iter(delimiter, text.as_bytes()).count();
    // A table of one column has no delimiter, and needs to be tried only once.
    if delimiters > MOST_CELLS || (delimiters == 0 && delimiter != b',') {
        return records;
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut done) = (csv::StringRecord::new(), 0);
    // Text in memory, in rows of any length, gives the reader nothing to fail on.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let written = text.get(done..end).unwrap_or_default();
        let start = end - written.trim_start_matches('\n').len();
        records.push(Record {
            text: written.trim_matches('\n'),
            start,
            follows_blank: text.get(..start).is_some_and(|before| before.ends_with("\n\n")),
            cells: record.iter().map(tidy).collect(),
            rejoined: rejoin(&record, delimiter),
        });
        done = end;
    }
    records
}

/// A space before a quote hides it from the CSV reader.
fn tidy(cell: &str) -> String {
    let bare = if cell.starts_with(" \"") { cell.trim().trim_matches('"') } else { cell };
    bare.trim().to_owned()
}

fn rejoin(record: &csv::StringRecord, delimiter: u8) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    let mut follows_name = false;
    for cell in record {
        let holds_name = is_name(cell.trim());
        let goes_on = delimiter == b','
            && follows_name
            && holds_name
            && cell.starts_with(' ')
            && cell.contains(char::is_lowercase);
        if goes_on && let Some(name) = cells.last_mut() {
            name.push(',');
            name.push_str(cell);
        } else {
            cells.push(cell.to_owned());
        }
        follows_name = holds_name;
    }
    cells.iter().map(|cell| tidy(cell)).collect()
}

impl Record<'_> {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// A `#` before a letter starts a spreadsheet's error value instead.
    fn is_comment(&self) -> bool {
        let after_hash = self.text.strip_prefix('#');
        self.text.starts_with("//")
            || after_hash.is_some_and(|it| it.starts_with(|c: char| c == ' ' || c.is_numeric()))
    }

    /// Where a cell stands in the file, or else where its row does.
    fn place_of(&self, cell: &str) -> usize {
        self.start + self.text.find(cell).unwrap_or(0)
    }

    fn warn(&self, message: &str, help: &str, rows: &mut Rows) {
        let length = self.text.find('\n').unwrap_or(self.text.len());
        rows.report(doubt(rows.span(self.start, length), message, help));
    }

    /// Reads a row above the header.
    fn read_as_title(&self, rows: &mut Rows) {
        let line = self.filled().collect::<Vec<_>>().join(": ");
        if line.split_once(':').and_then(|it| heading::section(it.0)) == Some(Section::Commander) {
            let mut line = self.rejoined.join(" ").trim().to_owned();
            if !line.contains(':') {
                line = line.replacen(' ', ": ", 1);
            }
            plain::read_line(&line, self.start, rows);
        } else if line.starts_with(|c: char| c.is_ascii_digit()) || self.filled().any(is_count) {
            self.warn(
                "this row is above the header, so it is read as a title",
                "if it is a card, move it below the header",
                rows,
            );
        } else if let Some(Section::Sideboard | Section::Commander) = heading::section(&line) {
            plain::read_line(&line, self.start, rows);
        }
    }

    fn read(&self, columns: Option<&Columns>, rows: &mut Rows) {
        let width = columns.map_or(0, |columns| columns.titles.len());
        let cells = if self.cells.len() > width { &self.rejoined } else { &self.cells };
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        let Some(first) = filled.next() else { return rows.push(Row::Blank) };
        match columns {
            _ if self.is_comment() => plain::read_line(self.text.trim(), self.start, rows),
            Some(columns) if filled.next().is_some() => {
                // Without a header, a row may have a shape of its own, as one with `SB:` does.
                let own = if width == 0 { Columns::from_card(cells) } else { None };
                self.read_card(cells, own.as_ref().unwrap_or(columns), rows);
            }
            _ => plain::read_line(first, self.place_of(first), rows),
        }
    }

    fn read_card(&self, cells: &[String], columns: &Columns, rows: &mut Rows) {
        let cell = |at: usize| cells.get(at).map_or("", String::as_str);
        let (name, count) = (cell(columns.name), columns.count.map_or("1", cell));
        // `Sideboard,15` and `Total,60`, whichever column has the word.
        let names_a_card = cells.iter().any(|cell| cell != count && is_name(cell));
        if let Some(heading) = heading::read(count).filter(|_| !names_a_card) {
            return rows.push(Row::Heading(heading));
        }
        if columns.has_second_list(cells) {
            return rows.fail(
                rows.span(self.start, 1),
                "this row has two lists side by side: put one below the other",
            );
        }
        if let Some(board) = columns.unknown_board(cells) {
            let message = format!("the board `{board}` is unknown, so it is read as the main deck");
            self.warn(&message, "write `main`, `side`, `commander` or `maybe`", rows);
        }
        let count = match (count, columns.side_count) {
            ("", Some(_)) => "0",
            ("", None) => {
                self.warn("this row has no count, so it is one copy", "write its count", rows);
                "1"
            }
            _ => count,
        };
        let mut add = |count: &str, section: Option<Section>| {
            let card = card_line::after_count(Some(bare_count(count)), name);
            let listed = plain::listed(&card, self.place_of(card.name), rows);
            let heading = heading::read(name).filter(|_| section.is_none());
            rows.push(Row::Card(Listed { section: section.or(card.section), heading, ..listed }));
        };
        add(count, columns.section(cells));
        if let Some(count) = columns.side_count.map(cell).filter(|count| !count.is_empty()) {
            add(count, Some(Section::Sideboard));
        }
    }
}
