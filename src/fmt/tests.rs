use super::format_script;
use crate::check::compile;
use crate::find_files;
use crate::syntax::tokens::{Holds, Role, tokenize};
use crate::text::Sources;
use std::path::Path;

#[track_caller]
fn check(written: &str, expected: &str) {
    assert_eq!(format_script("test.card", written).unwrap(), expected);
    assert_eq!(format_script("test.card", expected).unwrap(), expected);
}

#[test]
fn a_crowded_script_is_laid_out() {
    check(include_str!("fixtures/crowded.txt"), include_str!("fixtures/crowded.formatted.txt"));
}

#[test]
fn a_block_stays_short_only_if_it_was_written_so_and_fits() {
    check("action a{draw(1);draw(2)}", "action a { draw(1); draw(2) }\n");
    check("action a{\ndraw(1);draw(2)}", "action a {\n  draw(1)\n  draw(2)\n}\n");
    let name = "é".repeat(100 - "action  { draw(1) }".len());
    check(&format!("action {name}{{draw(1)}}"), &format!("action {name} {{ draw(1) }}\n"));
    check(&format!("action {name}e{{draw(1)}}"), &format!("action {name}e {{\n  draw(1)\n}}\n"));
}

#[test]
fn spaces_that_carry_meaning_are_kept() {
    check("value a=f (b)f(b)", "value a = f (b) f(b)\n");
    check("value a=X -Y+Power-Plant", "value a = X - Y + Power-Plant\n");
    check("action a{ g };action b{may{g}}", "action a { g }\naction b { may {g} }\n");
    check("value a=\"x  //  y\"", "value a = \"x  //  y\"\n");
}

#[test]
fn a_clause_that_cannot_start_a_line_does_not() {
    let cost = "a".repeat(80);
    let written = format!("keyword k {{\n  activated {cost} only (b) == (c) {{}}\n}}\n");
    let formatted = format_script("test.card", &written).unwrap();
    assert!(formatted.contains(&format!("{cost} only (")), "{formatted}");
}

#[test]
fn a_clause_goes_on_after_any_kind_of_blank() {
    check("mark m: Int\nsays\t\"m\"", "mark m: Int says \"m\"\n");
}

#[test]
fn a_blank_line_ends_documentation_with_every_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "/// loose\n\n/// kept\nvalue a = 1\n".replace('\n', ending);
        assert_eq!(tokenize(&text).unwrap()[0].doc, "kept");
        check(&text, &text);
    }
}

#[test]
fn line_endings_and_the_byte_order_mark_are_kept() {
    check("\u{feff}action a{ // x\r\nb\n}", "\u{feff}action a { // x\r\n  b\r\n}\r\n");
    check("value a=1\r\r\rvalue b=2", "value a = 1\r\rvalue b = 2\r");
}

#[test]
fn a_script_may_hold_nothing() {
    check("", "");
    check(" \n\n;\n", "");
    check("\n\n  // only this  ", "// only this\n");
}

#[test]
fn a_syntax_error_is_reported_where_it_is() {
    for (text, code, line) in [
        ("value a=1\ncard \"A\" {", "unclosed-bracket", 2),
        ("\n\nfilter f=a b or c", "ambiguous-or", 3),
        (&format!("value a={}1{}", "(".repeat(5000), ")".repeat(5000)), "too-deep", 1),
    ] {
        let problems = format_script("test.card", text).unwrap_err();
        let found: Vec<_> = problems.iter().map(|(found, at)| (found.code(), at.line)).collect();
        assert_eq!(found, [(code, line)]);
    }
}

#[test]
fn the_deepest_nesting_is_formatted() {
    let text = format!("value a={}1{}", "f(2,".repeat(45), ")".repeat(45));
    let formatted = format_script("test.card", &text).unwrap();
    assert_eq!(formatted.replace([' ', '\n'], ""), text.replace(' ', ""));
}

fn scripts(folder: &str) -> Vec<String> {
    let files = find_files(Path::new(folder), "card").unwrap();
    assert!(files.len() > 10);
    files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect()
}

/// The compiled program, printed without its spans.
fn program(stdlib: &[String], cards: &[String]) -> String {
    let mut sources = Sources::default();
    let [stdlib, cards] = [stdlib, cards]
        .map(|texts| texts.iter().map(|text| sources.add("", text.as_str())).collect::<Vec<_>>());
    let (program, _) = compile(&sources, &stdlib, &[cards], Default::default());
    assert!(program.cards.len() > 100);
    let printed = format!("{program:?}");
    let mut parts = printed.split("Span {");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once('}')?.1))).collect()
}

/// Found without the formatter's help.
fn comments(text: &str) -> Vec<&str> {
    let start = |line: &str| {
        let mut starts = line.match_indices("//").map(|(at, _)| at);
        starts.find(|at| line[..*at].matches('"').count().is_multiple_of(2))
    };
    text.lines().filter_map(|line| Some(line[start(line)?..].trim_end())).collect()
}

/// Changes the blanks between tokens. With `breaks`, it also adds line breaks and comments where
/// they end no statement.
fn mangled(text: &str, mut seed: u64, breaks: bool) -> String {
    let mut pick = |options: &[&'static str]| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        options[(seed >> 33) as usize % options.len()]
    };
    let (mut result, mut at, mut open) = (String::new(), 0, Vec::new());
    for item in tokenize(text).unwrap() {
        for (index, token) in item.tokens.iter().enumerate() {
            let gap = &text[at..token.range.start];
            let in_parentheses = matches!(open.last(), Some(Holds::Arguments | Holds::Expression));
            let may_break = breaks
                && (in_parentheses
                    || token.joint.is_some()
                    || token.starts_entry && gap.contains('\n'))
                || breaks && ["else", "{", "."].contains(&&*token.text);
            if gap.contains("//") || index == 0 {
                result += gap;
            } else {
                result += &gap.replace(' ', "");
                if may_break && (!gap.is_empty() || token.role == Role::Close || token.text == ".")
                {
                    result +=
                        pick(&[" ", " ", "\n\t", "\n\n\n ", " // a }\n ", "\n// \"b\n\n//c\n "]);
                } else if !gap.is_empty() {
                    result += pick(&[" ", "   ", "\t", "\u{a0}"]);
                }
            }
            match token.role {
                Role::Open(holds) => open.push(holds),
                Role::Close => _ = open.pop(),
                Role::Word => {}
            }
            result += &text[token.range.clone()];
            at = token.range.end;
        }
    }
    result + &text[at..]
}

/// Formats the library and the samples after a change, and gives the result.
fn formatted_after(change: impl Fn(&str) -> String) -> Vec<String> {
    let written = [scripts("stdlib"), scripts("cards")];
    let format = |text: &String| {
        let text = change(text);
        let formatted = format_script("test.card", &text).unwrap();
        assert_eq!(format_script("test.card", &formatted).unwrap(), formatted);
        assert_eq!(comments(&formatted), comments(&text));
        assert!(formatted.lines().all(|line| line == line.trim_end()), "{formatted}");
        formatted
    };
    let [stdlib, cards] =
        written.each_ref().map(|texts| texts.iter().map(format).collect::<Vec<_>>());
    assert!(program(&stdlib, &cards) == program(&written[0], &written[1]), "the IR has changed");
    [stdlib, cards].concat()
}

#[test]
fn the_samples_keep_their_meaning_and_comments_whatever_their_spacing() {
    let plain = formatted_after(str::to_owned);
    for (respaced, plain) in formatted_after(|text| mangled(text, 1, false)).iter().zip(&plain) {
        assert_eq!(respaced, plain);
    }
}

#[test]
fn the_samples_keep_their_meaning_and_comments_wherever_their_lines_break() {
    let formatted = formatted_after(|text| mangled(text, 2, true));
    assert!(formatted.concat().matches("// a }").count() > 500);
}
