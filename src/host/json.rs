//! The JSON form of the interpreter's public types, which the protocol and Python share.
//! Hosts rely on these words, and saves on those of questions, so none may change.

use super::Outcome;
use crate::engine::{Choice, ObjectId, Pick, PlayerId, Question, Thing};
use crate::ir::{Color, Step};
use crate::text::{Diagnostics, Severity};
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

macro_rules! serialize_as {
    ($($name:ty => $convert:expr,)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $convert(self).serialize(serializer)
            }
        }
    )*};
}

serialize_as! {
    PlayerId => |id: &PlayerId| id.0,
    ObjectId => |id: &ObjectId| id.0,
    Step => ToString::to_string,
    Color => ToString::to_string,
    Diagnostics => diagnostics,
    Thing => thing,
    Question => question,
    Choice => choice,
    Pick => |it: &Pick| json!({ "picked": it.picked, "least": it.least, "most": it.most }),
    Outcome => |outcome: &Outcome| match outcome {
        Outcome::Won(winner) => json!({ "winner": winner }),
        Outcome::Draw => json!({ "winner": null }),
    },
}

fn diagnostics(all: &Diagnostics) -> Vec<Json> {
    let each = all.iter().map(|(found, start)| {
        let end = all.end_of(found);
        json!({
            "code": found.code(),
            "severity": if found.severity() == Severity::Error { "error" } else { "warning" },
            "message": found.message(),
            "file": start.file,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "help": found.help(),
            "fix": found.fix().map(|fix| json!({ "title": fix.title(), "safe": fix.is_safe() })),
        })
    });
    each.collect()
}

fn thing(thing: &Thing) -> Json {
    match thing {
        Thing::Player(player) => json!({ "player": player }),
        Thing::Object(object) => json!({ "object": object }),
    }
}

fn question(question: &Question) -> Json {
    let about = match *question {
        Question::Divide(to) | Question::AssignDamage(to) => Some(to),
        Question::Attack(creature) | Question::Block(creature) => Some(Thing::Object(creature)),
        _ => None,
    };
    json!({ "question": question_word(*question), "about": about })
}

pub(super) fn question_word(question: Question) -> &'static str {
    match question {
        Question::Priority => "priority",
        Question::Way => "way",
        Question::OptionalCost => "optional_cost",
        Question::Modes => "modes",
        Question::X => "x",
        Question::Targets => "targets",
        Question::Divide(_) => "divide",
        Question::Cost => "cost",
        Question::Substitute(_) => "substitute",
        Question::Payment => "payment",
        Question::May => "may",
        Question::Choose => "choose",
        Question::OrderTriggers => "order_triggers",
        Question::OrderCards => "order_cards",
        Question::Replacement => "replacement",
        Question::Attack(_) => "attack",
        Question::Block(_) => "block",
        Question::AssignDamage(_) => "assign_damage",
        Question::Mulligan => "mulligan",
        Question::Coin => "coin",
        Question::Die => "die",
    }
}

fn choice(choice: &Choice) -> Json {
    match choice {
        Choice::Pass => json!({ "kind": "pass" }),
        Choice::Play { card, face } => json!({ "kind": "play", "object": card, "face": face }),
        Choice::Cast(card) => json!({ "kind": "cast", "object": card }),
        Choice::Activate { source, index } => {
            json!({ "kind": "activate", "object": source, "index": index })
        }
        Choice::Yes => json!({ "kind": "yes" }),
        Choice::No => json!({ "kind": "no" }),
        Choice::Done => json!({ "kind": "done" }),
        Choice::Thing(Thing::Player(player)) => json!({ "kind": "player", "player": player }),
        Choice::Thing(Thing::Object(object)) => json!({ "kind": "object", "object": object }),
        Choice::Number(number) => json!({ "kind": "number", "value": number }),
        Choice::Numbers(low, high) => json!({ "kind": "numbers", "low": low, "high": high }),
        Choice::Color(color) => json!({ "kind": "color", "value": color }),
        Choice::Mana(mana) => json!({ "kind": "mana", "value": mana.to_string() }),
        Choice::Word(word) => json!({ "kind": "word", "value": &**word }),
        Choice::Way(way) => json!({ "kind": "way", "face": way.face }),
        Choice::Ability { source, nth } => {
            json!({ "kind": "ability", "object": source, "index": nth })
        }
    }
}
