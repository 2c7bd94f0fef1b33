use super::serve;
use crate::engine::Random;
use crate::{Library, Limits};
use serde_json::{Value as Json, json};
use std::io::{Cursor, Read, Seek};
use std::sync::LazyLock;

const TRANSCRIPT: &str = include_str!("../../tests/compatibility/serve-1.txt");

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let limits = Limits { request_bytes: 1 << 20, ..Limits::default() };
    Library::builder().limits(limits).samples(false).build().unwrap()
});

fn exchange(input: impl Into<Vec<u8>>) -> Vec<Json> {
    let (mut file, mut output) = (tempfile::tempfile().unwrap(), String::new());
    serve(LIBRARY.clone(), Cursor::new(input.into()), file.try_clone().unwrap()).unwrap();
    file.rewind().and_then(|()| file.read_to_string(&mut output)).unwrap();
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn request(method: &str, params: Json) -> String {
    format!("{}\n", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
}

fn lines_after(mark: &str) -> impl Iterator<Item = &str> {
    TRANSCRIPT.lines().filter_map(move |line| line.strip_prefix(mark))
}

/// A later version may add fields, and reword what is for people.
fn keeps(new: &Json, old: &Json) -> bool {
    match (new, old) {
        (Json::Object(new), Json::Object(old)) => old.iter().all(|(key, old)| {
            let is_free = ["text", "message", "help", "version", "save", "fix"].contains(&&**key);
            new.get(key).is_some_and(|new| is_free || keeps(new, old))
        }),
        (Json::Array(new), Json::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn the_first_version_of_the_protocol_is_still_spoken() {
    // The upgrade step in the changelog.
    let upgraded = |line: &str| match line.contains("ask_forced") {
        true => line.to_owned(),
        false => {
            line.replace(r#""game.new","params":{"#, r#""game.new","params":{"ask_forced":false,"#)
        }
    };
    let responses = exchange(lines_after("--> ").map(upgraded).collect::<Vec<_>>().join("\n"));
    assert_eq!(responses.len(), lines_after("<-- ").count());
    for (new, old) in responses.iter().zip(lines_after("<-- ")) {
        assert!(keeps(new, &serde_json::from_str(old).unwrap()), "was: {old}\nnow: {new}");
    }
}

#[test]
fn a_new_game_comes_with_the_warnings_of_its_decks() {
    let decks = ["9 Wastes", "9 Wastes\nSB: 1 Bog Yak"];
    let players = json!([{ "name": "A", "deck": decks[0] }, { "name": "B", "deck": decks[1] }]);
    let responses = exchange(request("game.new", json!({ "players": players })));
    let warning = &responses[0]["result"]["diagnostics"][0];
    assert_eq!(warning["severity"], "warning");
    assert_eq!(warning["file"], "B's deck");
}

#[test]
fn a_line_that_is_no_request_gets_an_error_and_the_next_is_served() {
    let long = format!("\"{}\"", "x".repeat(1 << 20));
    let deep = "[".repeat(100_000);
    let wide: String =
        request("version", json!({})).trim().chars().flat_map(|c| [c, '\0']).collect();
    let lines = ["{", "7", "[]", r#"{"method":"version","id":1}"#, &long, &deep, &wide];
    let version = format!("\u{feff}{}\r\n\n", request("version", Json::Null).trim());
    let responses =
        exchange([lines.join("\n").as_bytes(), b"\n\xff\n", version.as_bytes()].concat());
    let codes: Vec<_> = responses.iter().filter_map(|it| it["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [-32700, -32600, -32600, -32600, -32600, -32700, -32700, -32700]);
    assert!(
        responses[4].to_string().contains("limit of")
            && responses[6].to_string().contains("UTF-16")
    );
    assert_eq!(responses[8]["result"]["protocol"], 1);
}

#[test]
fn a_wrong_parameter_is_named() {
    let players = json!([{ "name": "A", "deck": "9 Wastes" }, { "name": "B", "deck": 9 }]);
    let responses = exchange(request("game.new", json!({ "players": players })));
    let message = responses[0]["error"]["message"].as_str().unwrap();
    assert!(message.starts_with("players[1].deck: invalid type"), "{message}");
}

#[test]
fn requests_wait_while_the_client_owes_a_result() {
    let text = "extern action luck -> Int\ncard \"Charm\" { cost {0}; type Instant; spell { gain_life(luck) } }";
    let load = json!({ "scripts": [{ "name": "a", "text": text }], "samples": false, "functions": ["luck -> Int"] });
    let cast = request("game.answer", json!({ "game": 0, "option": 1 }));
    let responses = exchange(
        [
            &request("library.load", load),
            &request("game.new", json!({ "library": 1, "ask_forced": false, "position": "A hand \"Charm\", \"Wastes\"" })),
            &cast,
            &request("game.observe", json!({ "game": 0, "viewer": "all" })),
            "{\"jsonrpc\":\"2.0\",\"id\":\"call-1\",\"error\":{\"code\":0,\"message\":\"no luck\"}}\n",
            &cast,
        ]
        .concat(),
    );
    assert_eq!(responses[2]["params"], json!({ "library": 1, "name": "luck", "arguments": [] }));
    assert!(responses[3]["error"]["message"].as_str().unwrap().contains("no luck"));
    assert_eq!(responses[4]["result"]["players"][0]["hand_size"], 2);
    assert!(responses[6]["error"]["message"].as_str().unwrap().contains("the input ended"));
}

fn damage(json: &mut Json, random: &mut Random) {
    let inner: Vec<_> = match json {
        Json::Array(items) => items.iter_mut().collect(),
        Json::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    let count = inner.len();
    if let Some(part) = inner.into_iter().nth(random.below(count + count.div_ceil(4))) {
        return damage(part, random);
    }
    let strange = json!([
        null,
        true,
        -1,
        0,
        1,
        2,
        255,
        256,
        u64::MAX,
        1.5,
        "",
        "all",
        "\u{0}\"\n",
        [],
        [0],
        {}
    ]);
    *json = strange[random.below(16)].clone();
}

#[test]
fn a_refused_request_harms_no_game() {
    let requests: Vec<Json> =
        lines_after("--> ").map(|it| serde_json::from_str(it).unwrap()).collect();
    let is_quick = |it: &&Json| {
        it["method"].as_str().is_some_and(|name| name.starts_with("game.") && name != "game.drop")
    };
    let quick: Vec<_> = requests.iter().filter(is_quick).collect();
    let look = request("game.observe", json!({ "game": 0, "viewer": "all" }));
    let start = request(
        "game.new",
        json!({ "position": "A hand 2 \"Wastes\"\nA library 9 \"Wastes\"\nB library" }),
    );
    let (mut random, mut input) = (Random::new(5), start + &look);
    for _ in 0..1000 {
        let mut damaged = quick[random.below(quick.len())].clone();
        if damaged["params"].get("game").is_some() {
            damaged["params"]["game"] = 0.into();
        }
        damage(&mut damaged["params"], &mut random);
        input += &format!("{damaged}\n{look}");
    }
    let (responses, mut refused) = (exchange(input), 0);
    assert_eq!(responses.len(), 2002);
    for round in
        responses[1..].windows(3).step_by(2).filter(|round| round[1].get("error").is_some())
    {
        assert_ne!(round[1]["error"]["code"], -32603, "{}", round[1]);
        assert_eq!(round[0]["result"], round[2]["result"], "{}", round[1]);
        refused += usize::from(round[2].get("result").is_some());
    }
    assert!(refused > 700, "{refused}");
}
