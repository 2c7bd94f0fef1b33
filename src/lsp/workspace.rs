//! The open documents, the files that go with each, and what the checker made of them.

use super::built_in::on_disk;
use super::protocol::{Answer, Code, Lines, parameter, path_of, string, uri_of};
use crate::built_in::path_within_stdlib;
use crate::check::index::{Index, Mention};
use crate::host::{Library, ReadError, find_files, read_file, set_files, set_root};
use crate::syntax::cache::ParseCache;
use crate::text::{Diagnostics, FileId, SourceFile, Span, decode, has_extension};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// How many sets are kept checked.
const REMEMBERED: usize = 8;

pub(super) struct Document {
    pub uri: String,
    /// Its real path, or its URI if it is no file.
    pub name: String,
    path: Option<PathBuf>,
    pub text: String,
    pub version: Value,
    pub is_scenario: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct File {
    pub name: String,
    pub text: String,
}

/// The scripts that are checked together.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Scripts {
    /// The set's own come first.
    pub tiers: Vec<Vec<File>>,
    /// Why some are missing.
    pub unread: Vec<String>,
}

pub(super) struct Analysis {
    pub scripts: Scripts,
    pub library: Library,
    pub problems: Diagnostics,
    pub index: Index,
}

#[derive(Default)]
pub(super) struct Workspace {
    documents: BTreeMap<String, Document>,
    /// The latest used come first.
    analyses: RefCell<VecDeque<Rc<Analysis>>>,
    parsed: RefCell<ParseCache>,
    pub has_snippets: bool,
    /// The folders that the editor has open.
    pub roots: Vec<PathBuf>,
}

/// The same however the file is reached, and whether or not it has been saved.
fn real_name(path: &Path) -> String {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).as_deref().unwrap_or(path).display().to_string()
}

/// The folder whose files go with a file, and whether those in the folders below it do too.
fn home(path: &Path) -> Option<(PathBuf, bool)> {
    let depth = path_within_stdlib(path).map(|within| within.components().count());
    let stdlib = depth.and_then(|depth| path.ancestors().nth(depth)).map(Path::to_owned);
    match set_root(path).or(stdlib) {
        Some(root) => Some((root, true)),
        None => Some((path.parent()?.to_owned(), false)),
    }
}

fn neighbours(path: &Path, extension: &str) -> Result<Vec<PathBuf>, ReadError> {
    let Some((folder, is_deep)) = home(path).filter(|home| home.0.is_dir()) else {
        return Ok(Vec::new());
    };
    if is_deep {
        return find_files(&folder, extension);
    }
    let entries = folder.read_dir().map_err(|cause| ReadError::new(&folder, cause))?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = shown.map(|entry| entry.path());
    let mut found: Vec<_> =
        paths.filter(|it| has_extension(it, extension) && it.is_file()).collect();
    found.sort();
    Ok(found)
}

impl Workspace {
    pub fn open(&mut self, params: &Value) -> Answer<()> {
        let uri = string(params, "textDocument.uri")?.to_owned();
        let path = path_of(&uri);
        let document = Document {
            name: path.as_deref().map_or_else(|| uri.clone(), real_name),
            text: string(params, "textDocument.text")?.to_owned(),
            version: params["textDocument"]["version"].clone(),
            is_scenario: has_extension(Path::new(&uri), "scenario")
                || params["textDocument"]["languageId"] == "cardscenario",
            uri: uri.clone(),
            path,
        };
        self.documents.insert(uri, document);
        Ok(())
    }

    pub fn change(&mut self, params: &Value) -> Answer<()> {
        let Document { uri, text, .. } = self.document(params)?;
        let (uri, mut text) = (uri.clone(), text.clone());
        for change in parameter(params, "contentChanges", "a list", Value::as_array)? {
            let range = match change["range"] {
                Value::Null => 0..text.len(),
                _ => Lines::new(&text).offsets(change)?,
            };
            text.replace_range(range, string(change, "text")?);
        }
        if let Some(document) = self.documents.get_mut(&uri) {
            (document.text, document.version) = (text, params["textDocument"]["version"].clone());
        }
        Ok(())
    }

    pub fn close(&mut self, params: &Value) -> Answer<()> {
        self.documents.remove(string(params, "textDocument.uri")?);
        Ok(())
    }

    /// Answers a request, with its file read from disk if the editor has not opened it.
    pub fn answer(&mut self, params: &Value, handler: fn(&Workspace, &Value) -> Answer) -> Answer {
        let uri =
            params["textDocument"]["uri"].as_str().filter(|uri| !self.documents.contains_key(*uri));
        let Some((uri, Ok(bytes))) = uri.and_then(|uri| Some((uri, read_file(&path_of(uri)?))))
        else {
            return handler(self, params);
        };
        self.open(&json!({ "textDocument": { "uri": uri, "text": decode(&bytes) } }))?;
        let answer = handler(self, params);
        self.documents.remove(uri);
        answer
    }

    /// The scripts in the editor's folders, open or not.
    pub fn scripts_in_roots(&self) -> Vec<File> {
        let paths: Vec<_> = self
            .roots
            .iter()
            .flat_map(|root| find_files(root, "card").unwrap_or_default())
            .collect();
        self.read(&paths, &mut Vec::new())
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    /// The document that a request is about.
    pub fn document(&self, params: &Value) -> Answer<&Document> {
        let uri = string(params, "textDocument.uri")?;
        let unopened = || Code::InvalidParams.because(format!("{uri} has not been opened"));
        self.documents.get(uri).ok_or_else(unopened)
    }

    /// The same, and the offset of the request's position.
    pub fn cursor(&self, params: &Value) -> Answer<(&Document, usize)> {
        let document = self.document(params)?;
        Ok((document, Lines::new(&document.text).offset(params, "position")?))
    }

    pub fn opened(&self, name: &str) -> Option<&Document> {
        self.documents().find(|document| document.name == name)
    }

    pub fn uri(&self, name: &str) -> Answer<String> {
        match self.opened(name) {
            Some(document) => Ok(document.uri.clone()),
            None => on_disk(name)
                .map(|path| uri_of(&path))
                .map_err(|cause| Code::RequestFailed.because(cause.to_string())),
        }
    }

    pub fn location(&self, analysis: &Analysis, span: Span) -> Answer {
        let file = analysis.file(span.file);
        let range = Lines::of(file).range(file.range(span));
        Ok(json!({ "uri": self.uri(&file.name)?, "range": range }))
    }

    /// Reads files, as the editor has them if they are open.
    fn read(&self, paths: &[PathBuf], unread: &mut Vec<String>) -> Vec<File> {
        let mut files = Vec::new();
        for path in paths {
            let name = real_name(path);
            let text = match self.opened(&name) {
                Some(document) => Ok(document.text.clone()),
                None => read_file(path).map(|bytes| decode(&bytes)),
            };
            match text {
                Ok(text) => files.push(File { name, text }),
                Err(cause) => unread.push(cause.to_string()),
            }
        }
        files
    }

    /// The open documents of one kind that share a home with this one, saved or not.
    fn open_beside(&self, document: &Document, is_scenario: bool) -> Vec<File> {
        let home_of = |it: &Document| Some(real_name(&home(it.path.as_ref()?)?.0));
        let own = home_of(document);
        (self.documents().filter(|other| other.is_scenario == is_scenario))
            .filter(|other| other.uri == document.uri || own.is_some() && home_of(other) == own)
            .map(|other| File { name: other.name.clone(), text: other.text.clone() })
            .collect()
    }

    pub fn scripts(&self, document: &Document) -> Scripts {
        let mut unread = Vec::new();
        let paths = document.path.as_deref().map(|path| match set_files(path)? {
            tiers if tiers.is_empty() => Ok(vec![neighbours(path, "card")?]),
            tiers => Ok(tiers),
        });
        let paths = paths.unwrap_or(Ok(Vec::new())).unwrap_or_else(|error: ReadError| {
            unread.push(error.to_string());
            Vec::new()
        });
        let mut tiers: Vec<_> = paths.iter().map(|tier| self.read(tier, &mut unread)).collect();
        tiers.resize(tiers.len().max(1), Vec::new());
        tiers[0].extend(self.open_beside(document, false));
        let mut seen = std::collections::HashSet::new();
        for tier in &mut tiers {
            tier.retain(|file| seen.insert(file.name.clone()));
        }
        Scripts { tiers, unread }
    }

    /// The scenario files that go with a document.
    pub fn scenarios(&self, document: &Document) -> Answer<Vec<File>> {
        let (mut paths, mut unread) = (Vec::new(), Vec::new());
        if let Some(path) = &document.path {
            paths = neighbours(path, "scenario")
                .map_err(|error| Code::RequestFailed.because(error.to_string()))?;
            paths.retain(|other| set_root(other) == set_root(path));
        }
        let mut files = self.read(&paths, &mut unread);
        files.extend(self.open_beside(document, true));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files.dedup();
        unread.pop().map_or(Ok(files), |reason| Err(Code::RequestFailed.because(reason)))
    }

    /// Files are read anew each time, so the answer is right even if no one reports their changes.
    pub fn analysis(&self, document: &Document) -> Rc<Analysis> {
        let scripts = self.scripts(document);
        let mut analyses = self.analyses.borrow_mut();
        let same_set = analyses.iter().position(|it| it.scripts.names().eq(scripts.names()));
        let known = same_set.and_then(|at| analyses.remove(at)).filter(|it| it.scripts == scripts);
        let analysis = known.unwrap_or_else(|| Rc::new(self.analyse(scripts, None)));
        analyses.push_front(analysis.clone());
        analyses.truncate(REMEMBERED);
        analysis
    }

    pub fn analyse(&self, scripts: Scripts, cursor: Option<(String, usize)>) -> Analysis {
        let mut builder = Library::builder();
        for tier in &scripts.tiers {
            for File { name, text } in tier.iter().cloned() {
                builder = builder.file(&PathBuf::from(&name), name, text);
            }
            builder = builder.next_tier();
        }
        let mut index = Index { cursor, parsed: self.parsed.take(), ..Index::default() };
        let (library, problems) = builder.build_indexed(Some(&mut index));
        self.parsed.replace(std::mem::take(&mut index.parsed));
        Analysis { scripts, library, problems, index }
    }
}

impl Scripts {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.tiers.iter().flatten().map(|file| file.name.as_str())
    }

    pub fn replace(&mut self, name: &str, text: String) {
        if let Some(file) = self.tiers.iter_mut().flatten().find(|file| file.name == name) {
            file.text = text;
        }
    }
}

impl Analysis {
    pub fn file(&self, id: FileId) -> &SourceFile {
        self.library.sources().file(id)
    }

    /// All but those of the card pool, which are not indexed.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        let sources = self.library.sources();
        sources.files().filter(|(file, _)| !sources.is_pool(Span::new(*file, 0, 0)))
    }

    pub fn file_id(&self, name: &str) -> Option<FileId> {
        self.files().find(|(_, file)| file.name == name).map(|(id, _)| id)
    }

    pub fn text(&self, span: Span) -> &str {
        self.library.sources().text(span)
    }

    /// The name that covers the start of a token.
    pub fn mention(&self, file: FileId, token: &Range<usize>) -> Option<(Span, &Mention)> {
        let limit = Span::new(file, token.end, token.end);
        let (span, mention) = self.index.mentions.range(..limit).next_back()?;
        (span.file == file && span.end as usize > token.start).then_some((*span, mention))
    }
}
