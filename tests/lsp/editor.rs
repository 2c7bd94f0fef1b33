//! A small editor that drives the real program over its standard input and output.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::TempDir;

/// Marks the cursor in a test's text.
pub const CURSOR: char = '‸';

pub struct Editor {
    pub folder: TempDir,
    server: Child,
    messages: Receiver<Value>,
    counter: u64,
    /// The document and position that requests are about.
    place: Value,
    pub text: String,
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    input.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim().parse::<u64>().ok()?;
    serde_json::from_reader(input.take(length + 2)).ok()
}

pub fn position(text: &str, offset: usize) -> Value {
    let lines: Vec<_> = text[..offset].split('\n').collect();
    json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
}

fn offset(text: &str, wanted: &Value) -> usize {
    let line = wanted["line"].as_u64().unwrap() as usize;
    let start = text.split_inclusive('\n').take(line).map(str::len).sum();
    let mut places = (start..=text.len()).filter(|at| text.is_char_boundary(*at));
    places.find(|at| position(text, *at) == *wanted).expect("the position is in the text")
}

pub fn slice<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> = (edits.as_array().unwrap().iter())
        .map(|edit| (offset(text, &edit["range"]["start"]), edit))
        .collect();
    edits.sort_by_key(|edit| edit.0);
    let mut edited = text.to_owned();
    for (start, edit) in edits.into_iter().rev() {
        let end = start + slice(text, &edit["range"]).len();
        edited.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    edited
}

pub fn each<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

impl Editor {
    pub fn uninitialized(files: &[(&str, &str)]) -> Editor {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_cardscript"))
            .arg("lsp")
            .env("XDG_CACHE_HOME", folder.path().join("cache"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        let editor =
            Editor { folder, server, messages, counter: 0, place: json!({}), text: String::new() };
        files.iter().for_each(|(name, text)| editor.save(name, text.as_bytes()));
        editor
    }

    pub fn new(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::uninitialized(files);
        let completion = json!({ "completionItem": { "snippetSupport": true } });
        let capabilities = json!({ "textDocument": { "completion": completion } });
        editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    /// The folder's name needs escaping in a URI.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("mé set").join(name)
    }

    pub fn save(&self, name: &str, bytes: &[u8]) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.path(name).display().to_string().replace("mé set", "m%C3%A9%20set");
        format!("file://{path}")
    }

    /// The text that a location points to, in a file on disk.
    pub fn follow(&self, location: &Value) -> String {
        let path = location["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
        let path = percent_encoding::percent_decode_str(path).decode_utf8().unwrap();
        slice(&std::fs::read_to_string(&*path).unwrap(), &location["range"]).to_owned()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// The limit only turns a hang into a failure.
    pub fn wait_for(&self, test: impl Fn(&Value) -> bool) -> Value {
        let next = || Some(self.messages.recv_timeout(Duration::from_secs(300)).unwrap());
        std::iter::from_fn(next).find(test).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.counter += 1;
        let id = self.counter;
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(&message.to_string());
        let reply = self.wait_for(|message| message["id"] == id);
        reply.get("result").cloned().ok_or_else(|| reply["error"].clone())
    }

    pub fn open(&mut self, name: &str, marked: &str) -> &mut Editor {
        self.counter += 1;
        self.text = marked.replace(CURSOR, "");
        let (uri, at) = (self.uri(name), position(marked, marked.find(CURSOR).unwrap_or(0)));
        self.place = json!({ "textDocument": { "uri": uri }, "position": at });
        let document = json!({ "uri": uri, "version": self.counter, "text": self.text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self
    }

    /// Moves the cursor to the start of the first match.
    pub fn go_to(&mut self, text: &str) -> &mut Editor {
        self.place["position"] = position(&self.text, self.text.find(text).unwrap());
        self
    }

    pub fn replace(&mut self, old: &str, new: &str) -> &mut Editor {
        self.counter += 1;
        let at = self.text.find(old).unwrap();
        let (start, end) = (position(&self.text, at), position(&self.text, at + old.len()));
        self.text = self.text.replacen(old, new, 1);
        let document = json!({ "uri": self.place["textDocument"]["uri"], "version": self.counter });
        let changes = json!([{ "range": { "start": start, "end": end }, "text": new }]);
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
        self
    }

    pub fn ask_with(&mut self, method: &str, mut params: Value) -> Result<Value, Value> {
        params.as_object_mut().unwrap().extend(self.place.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str) -> Value {
        self.ask_with(method, json!({})).unwrap()
    }

    /// The next diagnostics that are published for a file.
    pub fn diagnostics(&self, name: &str) -> Value {
        let uri = self.uri(name);
        self.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].clone()
    }

    pub fn exit_status(mut self) -> i32 {
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}
