//! Reads an IR file with nothing but a JSON parser, and says which primitives each card can reach:
//! what an engine of your own would have to implement to play it.
//!
//! ```sh
//! cargo run --example read_ir -- tests/compatibility/set-1.json
//! ```

use serde_json::Value;
use std::collections::BTreeSet;
use std::error::Error;

/// The fields that hold the index of a node, or a list of them (`docs/ir.md`).
const CODE: &str = "all_of any_of none_of one_of not quote list block costs action_cost arguments \
    body cost condition count divide filter guard chooser left right of only pattern then otherwise \
    times value who words action until as_long_as default";

struct Walk<'a> {
    ir: &'a Value,
    seen: BTreeSet<(&'static str, u64)>,
    primitives: BTreeSet<&'a str>,
}

impl<'a> Walk<'a> {
    /// Goes through some JSON, which is the value of the field `key`, and all that it points to.
    fn visit(&mut self, key: &str, value: &'a Value) {
        match value {
            Value::Object(fields) => fields.iter().for_each(|(key, value)| self.visit(key, value)),
            Value::Array(items) => items.iter().for_each(|item| self.visit(key, item)),
            Value::Number(index) => match (key, index.as_u64().unwrap_or_default()) {
                ("definition", index) => self.follow("definitions", index),
                ("ability" | "listen", index) => self.follow("abilities", index),
                ("fields", index) => self.follow("nodes", index),
                (_, index) if CODE.split(' ').any(|it| it == key) => self.follow("nodes", index),
                _ => {}
            },
            _ => {}
        }
    }

    fn follow(&mut self, list: &'static str, index: u64) {
        let entry = &self.ir[list][index as usize];
        if entry["meaning"]["primitive"].is_string() {
            self.primitives.extend(entry["name"].as_str());
        } else if self.seen.insert((list, index)) {
            self.visit("", if list == "definitions" { &entry["meaning"] } else { entry });
        }
    }
}

pub fn describe(text: &str) -> Result<String, Box<dyn Error>> {
    let ir: Value = serde_json::from_str(text)?;
    if ir["format"] != "cardscript-ir" || ir["version"] != 1 {
        return Err("this is not version 1 of cardscript's IR".into());
    }
    let mut report = String::new();
    for card in ir["cards"].as_array().ok_or("there are no cards")? {
        let mut walk = Walk { ir: &ir, seen: BTreeSet::new(), primitives: BTreeSet::new() };
        walk.visit("", card);
        let [name, cost] = ["name", "mana_cost"].map(|key| card["faces"][0][key].as_str());
        let (name, cost) = (name.unwrap_or_default(), cost.unwrap_or("(no cost)"));
        report += &format!("{name} {cost}: {}\n", Vec::from_iter(walk.primitives).join(", "));
    }
    Ok(report)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: read_ir FILE.json")?;
    print!("{}", describe(&std::fs::read_to_string(path)?)?);
    Ok(())
}
