//! The language server. Only this module knows the protocol.

mod built_in;
mod capabilities;
mod completion;
mod context;
mod diagnostics;
mod format;
mod highlight;
mod hover;
mod outline;
mod protocol;
mod rename;
mod repair;
mod scenario;
mod signature;
mod symbol;
mod tokens;
mod transport;
mod words;
mod workspace;

use protocol::{Answer, Code, Fault};
use serde_json::{Value, json};
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use workspace::Workspace;

/// Files are checked once the editor has been quiet this long, so a burst of edits costs one check.
const QUIET: Duration = Duration::from_millis(40);

/// Speaks the Language Server Protocol until the editor says `exit` or closes the input. Gives
/// whether the editor asked for `shutdown` first, as it should.
///
/// # Errors
///
/// The input cannot be read, or the output written.
pub fn serve_lsp(mut input: impl BufRead + Send + 'static, output: impl Write) -> io::Result<bool> {
    let (sender, messages) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        while let Some(message) = transport::read(&mut input).transpose() {
            let is_last = message.is_err();
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    })?;
    let mut server = Server {
        output,
        phase: Phase::Starting,
        workspace: Workspace::default(),
        published: diagnostics::Published::default(),
        is_stale: false,
        can_watch: false,
        capabilities: Value::Null,
    };
    loop {
        match messages.recv_timeout(if server.is_stale { QUIET } else { Duration::MAX }) {
            Ok(message) => match message? {
                Ok(message) if message["method"] == "exit" => break,
                Ok(message) => server.receive(&message)?,
                Err(reason) => server.reply(&Value::Null, Err(Code::Parse.because(reason)))?,
            },
            Err(RecvTimeoutError::Timeout) => server.publish()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server<W> {
    output: W,
    phase: Phase,
    workspace: Workspace,
    published: diagnostics::Published,
    /// Whether a file may have changed since diagnostics were published.
    is_stale: bool,
    can_watch: bool,
    /// What the editor says that it can show.
    capabilities: Value,
}

/// A bug in one answer must not end the author's session.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Code::Internal.because("this is a bug in cardscript; see its log")))
}

impl<W: Write> Server<W> {
    fn receive(&mut self, message: &Value) -> io::Result<()> {
        let params = &message["params"];
        let id = message.get("id").filter(|id| id.is_number() || id.is_string());
        let is_response = message.get("result").or(message.get("error")).is_some();
        match (message["method"].as_str(), id) {
            (Some(method), Some(id)) => {
                let answer = guarded(|| self.answer(method, params));
                self.reply(id, answer)
            }
            (Some(_), None) if message.get("id").is_some() => {
                let fault = Code::InvalidRequest.because("`id` must be a number or a string");
                self.reply(&Value::Null, Err(fault))
            }
            (Some(_), None) if self.phase != Phase::Running => Ok(()),
            (Some("initialized"), None) if self.can_watch => self.watch_files(),
            (Some(method), None) => match guarded(|| self.take_note(method, params)) {
                Ok(()) => Ok(()),
                Err(fault) => self.log(&format!("{method}: {}", fault.message)),
            },
            (None, _) if is_response => Ok(()),
            (None, id) => {
                let fault = Code::InvalidRequest.because("`method` must be a string");
                self.reply(id.unwrap_or(&Value::Null), Err(fault))
            }
        }
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        let handler = match (&self.phase, method) {
            (Phase::Starting, "initialize") => return self.initialize(params),
            (Phase::Starting, _) => {
                return Err(Code::NotInitialized.because("`initialize` must come first"));
            }
            (Phase::ShutDown, _) => {
                return Err(Code::InvalidRequest.because("the server has been shut down"));
            }
            (_, "initialize") => {
                return Err(Code::InvalidRequest.because("the server is already initialized"));
            }
            (_, "shutdown") => {
                (self.phase, self.is_stale) = (Phase::ShutDown, false);
                return Ok(Value::Null);
            }
            (_, "textDocument/codeAction") => diagnostics::code_actions,
            (_, "textDocument/completion") => completion::complete,
            (_, "textDocument/definition") => symbol::definition,
            (_, "textDocument/documentHighlight") => symbol::highlights,
            (_, "textDocument/documentSymbol") => outline::of_document,
            (_, "textDocument/formatting") => format::format,
            (_, "textDocument/hover") => hover::hover,
            (_, "textDocument/prepareRename") => rename::prepare,
            (_, "textDocument/references") => symbol::references,
            (_, "textDocument/rename") => rename::rename,
            (_, "textDocument/semanticTokens/full") => highlight::semantic_tokens,
            (_, "textDocument/signatureHelp") => signature::help,
            (_, "workspace/symbol") => outline::of_workspace,
            _ => return Err(Code::MethodNotFound.because(format!("`{method}` is not supported"))),
        };
        let answer = self.workspace.answer(params, handler)?;
        Ok(capabilities::fit(&self.capabilities, method, params, answer))
    }

    fn initialize(&mut self, params: &Value) -> Answer {
        protocol::parameter(params, "capabilities", "an object", Value::as_object)?;
        let can = |path: &str| params["capabilities"].pointer(path) == Some(&Value::Bool(true));
        self.workspace.has_snippets = can("/textDocument/completion/completionItem/snippetSupport");
        self.can_watch = can("/workspace/didChangeWatchedFiles/dynamicRegistration");
        self.capabilities = params["capabilities"]["textDocument"].clone();
        let folders =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        self.workspace.roots = folders
            .chain([&params["rootUri"]])
            .filter_map(|uri| protocol::path_of(uri.as_str()?))
            .collect();
        self.workspace.roots.dedup();
        self.phase = Phase::Running;
        Ok(json!({
            "serverInfo": { "name": "cardscript", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source.fixAll"] },
                "completionProvider": { "triggerCharacters": [".", "\"", "#"] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "semanticTokensProvider": { "legend": highlight::legend(), "full": true },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "workspaceSymbolProvider": true,
            },
        }))
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Answer<()> {
        match method {
            "textDocument/didOpen" => self.workspace.open(params)?,
            "textDocument/didChange" => self.workspace.change(params)?,
            "textDocument/didClose" => self.workspace.close(params)?,
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn watch_files(&mut self) -> io::Result<()> {
        let registration = json!({
            "id": "scripts",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [{ "globPattern": "**/*.card" }] },
        });
        self.send(json!({
            "id": "watch",
            "method": "client/registerCapability",
            "params": { "registrations": [registration] },
        }))
    }

    fn publish(&mut self) -> io::Result<()> {
        self.is_stale = false;
        match guarded(|| Ok(self.published.update(&self.workspace))) {
            Ok(updates) => updates.into_iter().try_for_each(|params| {
                self.send(json!({ "method": "textDocument/publishDiagnostics", "params": params }))
            }),
            Err(fault) => self.log(&fault.message),
        }
    }

    fn reply(&mut self, id: &Value, answer: Answer) -> io::Result<()> {
        self.send(match answer {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(Fault { code, message }) => {
                json!({ "id": id, "error": { "code": code as i32, "message": message } })
            }
        })
    }

    fn log(&mut self, error: &str) -> io::Result<()> {
        self.send(
            json!({ "method": "window/logMessage", "params": { "type": 1, "message": error } }),
        )
    }

    fn send(&mut self, message: Value) -> io::Result<()> {
        transport::write(&mut self.output, message)
    }
}
