//! A newcomer's first guesses get one error, whose help says what to write.

use super::problems;

#[test]
fn a_first_guess_is_told_what_to_write() {
    for (line, help) in [
        ("{T}: add({B})", "`activated {T} { add({G}) }`"),
        ("When this creature enters, draw a card.", "`cardscript import`"),
        ("when enters(this) { destroy target creature }", "write `destroy(…)`"),
        ("when enters(this) { draw 2 }", "write `draw(…)`"),
        ("first strike", "`first_strike`"),
        ("cost 1G", "`cost {1}{G}`"),
        ("whenever attacks(this) { draw(1) }", "did you mean `when`?"),
        ("when enters(this) if other creature yours { draw(1) }", "`exists(FILTER)`"),
        ("when enters(this) { draw(\"a card\") }", "amount?: Int"),
        ("when enters(this) { destroy(creature) }", "`target(…)`"),
    ] {
        let cost = if line.starts_with("cost") { "" } else { "cost {1}" };
        let found =
            problems(&format!("card \"Ox\" {{\n{cost}\ntype Creature - Ox\npt 1/1\n{line}\n}}"));
        assert!(found.len() == 1 && found.to_string().contains(help), "{line}\n{found}");
    }
}
