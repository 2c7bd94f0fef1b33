//! Loads scripts, and compiles them to the cards that games are played with.

use super::functions::{Function, Functions};
use super::set::{self, SET_FILE};
use super::{ReadError, Value, find_files};
use crate::check::{compile, index::Index};
use crate::engine::Catalog;
use crate::english::{English, RulesText, WordingError};
use crate::ir::{ExternId, Program};
use crate::lint::Levels;
use crate::text::{Diagnostic, Diagnostics, Sources, Span, decode};
use include_dir::{Dir, DirEntry, include_dir};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What the name of a built-in script starts with.
pub(crate) const BUILT_IN: &str = "<built in>/";

static STDLIB: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");
static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cards");

/// Compiled cards. Clones share them.
///
/// ```
/// let script = r#"card "Moss Ox" { cost {1}{G}; type Creature - Ox; pt 2/3 }"#;
/// let library = cardscript::Library::builder().samples(false).script("ox.card", script).build()?;
/// assert!(library.has_card("Moss Ox"));
/// # Ok::<(), cardscript::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Library(Arc<Compiled>);

struct Compiled {
    catalog: Catalog,
    sources: Sources,
    english: OnceLock<English>,
    functions: Vec<Option<Function>>,
}

impl Library {
    /// Starts with the standard library and the sample cards.
    pub fn builder() -> LibraryBuilder {
        LibraryBuilder::default()
    }

    /// Whether a card goes by this name: its full one, or its front face's.
    pub fn has_card(&self, name: &str) -> bool {
        self.catalog().find_card(name).is_some()
    }

    /// The name of every face of every card, sorted.
    pub fn card_names(&self) -> Vec<&str> {
        self.catalog().card_names().into_iter().map(|name| &**name).collect()
    }

    /// A card's rules text, written from its script; `None` if no card goes by this name.
    pub fn rules_text(&self, name: &str) -> Option<RulesText> {
        let program = &self.catalog().program;
        let card = &program[self.catalog().find_card(name)?];
        Some(self.english().rules_text(card, program, self.sources()))
    }

    /// The rules text of the cards whose script's name passes a test, in the order written.
    pub fn rules_texts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<RulesText> {
        let program = &self.catalog().program;
        let cards = program.cards.iter().filter(|card| {
            card.role == crate::ir::CardRole::Card
                && is_wanted(&self.sources().file(card.faces[0].span.file).name)
        });
        cards.map(|card| self.english().rules_text(card, program, self.sources())).collect()
    }

    /// Reads the rules text of one face, and gives the ability lines of its script, unchecked.
    ///
    /// # Errors
    ///
    /// The first phrase that has no meaning, or more than one.
    pub fn read_rules_text(
        &self,
        name: &str,
        type_line: &str,
        text: &str,
    ) -> Result<String, WordingError> {
        self.english().script(name, type_line, text)
    }

    fn english(&self) -> &English {
        self.0.english.get_or_init(|| English::new(&self.catalog().program))
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    pub(super) fn function(&self, id: ExternId) -> Option<&Function> {
        self.0.functions.get(id.0 as usize)?.as_ref()
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
struct Script {
    name: String,
    text: String,
}

/// Gathers scripts in tiers. Where two tiers define a name, the earlier wins; the sample cards
/// come last.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LibraryBuilder {
    closed_tiers: Vec<Vec<Script>>,
    tier: Vec<Script>,
    /// Files that stand in for built-in ones, by their path within the standard library.
    stdlib: BTreeMap<PathBuf, Script>,
    read: BTreeSet<PathBuf>,
    /// Text that stands in for files, by their real path.
    unsaved: BTreeMap<PathBuf, String>,
    /// Each `use` of a folder that is not there, by the name of its file.
    missing_sets: Vec<(String, Span)>,
    levels: Levels,
    without_samples: bool,
    functions: Functions,
}

impl LibraryBuilder {
    /// Adds a script. `name` is only for messages.
    pub fn script(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.tier.push(Script { name: name.into(), text: text.into() });
        self
    }

    /// Adds a script, or every `.card` file in a folder and below it. A file is read only once.
    ///
    /// A file in a copy of the standard library (a folder named `stdlib` that holds `core`) takes
    /// the place of the built-in file at the same path.
    ///
    /// # Errors
    ///
    /// The first file or folder that cannot be read.
    pub fn path(mut self, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let is_unsaved = !self.unsaved.is_empty() && self.unsaved.contains_key(&real_path(path));
        for file in if is_unsaved { vec![path.to_owned()] } else { find_files(path, "card")? } {
            let real = real_path(&file);
            if !self.read.insert(real.clone()) {
                continue;
            }
            let text = match self.unsaved.get(&real) {
                Some(text) => text.clone(),
                None => {
                    decode(&std::fs::read(&file).map_err(|cause| ReadError::new(&file, cause))?)
                }
            };
            self = self.file(&real, file.display().to_string(), text);
        }
        Ok(self)
    }

    /// Adds scripts together with the rest of their [sets](crate::set_files), and the sets that
    /// those use. Each set is a tier. A `.scenario` file only brings in its set.
    ///
    /// # Errors
    ///
    /// The first file or folder that cannot be read.
    pub fn files_and_sets(mut self, files: &[PathBuf]) -> Result<Self, ReadError> {
        for (at, tier) in set::tiers(files)?.iter().enumerate() {
            self = if at == 0 { self } else { self.next_tier() };
            self = tier.iter().try_fold(self, Self::path)?;
        }
        Ok(self)
    }

    /// From now on, the file at `path` reads as this text, whether or not it exists.
    pub fn unsaved(mut self, path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.unsaved.insert(real_path(path.as_ref()), text.into());
        self
    }

    /// Sets the levels of lints for this build.
    pub fn levels(self, levels: Levels) -> Self {
        LibraryBuilder { levels, ..self }
    }

    /// Adds the text of the file whose real path is `real`.
    pub(crate) fn file(mut self, real: &Path, name: String, text: String) -> Self {
        if let Some(root) = real.parent().filter(|_| real.ends_with(SET_FILE)) {
            let missing = set::uses(&text).into_iter().filter(|it| !root.join(&it.text).is_dir());
            self.missing_sets.extend(missing.map(|folder| (name.clone(), folder.span)));
        }
        let script = Script { name, text };
        match path_within_stdlib(real) {
            Some(within) => _ = self.stdlib.entry(within.to_owned()).or_insert(script),
            None => self.tier.push(script),
        }
        self
    }

    /// Scripts added from now on give way to those added so far.
    pub fn next_tier(mut self) -> Self {
        self.closed_tiers.push(std::mem::take(&mut self.tier));
        self
    }

    /// Adds scripts, by name and text, as a tier before all the others.
    #[cfg(feature = "cli")]
    pub(crate) fn preceded_by(mut self, scripts: impl Iterator<Item = (String, String)>) -> Self {
        self.closed_tiers.insert(0, scripts.map(|(name, text)| Script { name, text }).collect());
        self
    }

    /// Keeps only the definitions of the scripts added so far.
    #[cfg(feature = "cli")]
    pub(crate) fn without_cards(mut self) -> Self {
        for script in self.closed_tiers.iter_mut().flatten().chain(&mut self.tier) {
            script.text = crate::syntax::without_cards(&script.text);
        }
        self
    }

    /// Whether the sample cards are included. They are, unless this says otherwise.
    pub fn samples(self, included: bool) -> Self {
        LibraryBuilder { without_samples: !included, ..self }
    }

    /// Supplies the function for an `extern action` of the scripts. The signature gives its name
    /// and types, as in `weather(Player, List<Int>) -> Int`.
    ///
    /// It is called once each time that a game runs the action, and never in a replay or a trial.
    /// If it fails, or gives a value of another type, so does the answer that led to the call.
    pub fn function(
        mut self,
        signature: impl Into<String>,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.functions.supplied.push((signature.into(), Arc::new(function)));
        self
    }

    /// Lets scripts load although no [function](Self::function) is supplied for an `extern action`,
    /// as tools that are not their host need. To call such an action in a game is a fault.
    pub fn allow_missing_functions(mut self) -> Self {
        self.functions.optional = true;
        self
    }

    /// Compiles the scripts.
    ///
    /// # Errors
    ///
    /// Every problem found, if any of them is an error.
    pub fn build(self) -> Result<Library, Diagnostics> {
        let (library, problems) = self.build_lenient();
        if problems.has_errors() { Err(problems) } else { Ok(library) }
    }

    /// Compiles the scripts, and gives the cards that are sound along with every problem found.
    pub fn build_lenient(self) -> (Library, Diagnostics) {
        self.build_indexed(None)
    }

    /// The same, and fills in an index for an editor.
    pub(crate) fn build_indexed(self, index: Option<&mut Index>) -> (Library, Diagnostics) {
        let samples = self.sample_scripts();
        let mut supplied = self.functions.clone();
        supplied.optional |= index.is_some();
        let (program, Diagnostics { sources, mut list }) = self.compile(samples, index);
        let (functions, missing) = supplied.bind(&program);
        list.extend(missing);
        let problems = Diagnostics::new(sources.clone(), list);
        let (catalog, english) = (Catalog::new(program), OnceLock::new());
        (Library(Arc::new(Compiled { catalog, sources, english, functions })), problems)
    }

    /// Finds every problem in the scripts that were added. It is faster than building, as it makes
    /// no card ready for play.
    pub fn check(self) -> Diagnostics {
        let mut samples = self.sample_scripts();
        // A script can use the definitions among the samples, but nothing depends on their cards.
        for script in &mut samples {
            script.text = crate::syntax::without_cards(&script.text);
        }
        self.compile(samples, None).1
    }

    fn sample_scripts(&self) -> Vec<Script> {
        match self.without_samples {
            true => Vec::new(),
            false => embedded(&SAMPLES, "cards").into_values().collect(),
        }
    }

    fn compile(self, samples: Vec<Script>, index: Option<&mut Index>) -> (Program, Diagnostics) {
        let mut stdlib = embedded(&STDLIB, "stdlib");
        stdlib.extend(self.stdlib);
        let mut tiers = self.closed_tiers;
        tiers.extend([self.tier, samples]);
        let mut sources = Sources::default();
        let mut add = |scripts: Vec<Script>| -> Vec<_> {
            scripts.into_iter().map(|script| sources.add(script.name, script.text)).collect()
        };
        let stdlib = add(stdlib.into_values().collect());
        let tiers: Vec<_> = tiers.into_iter().filter(|tier| !tier.is_empty()).map(add).collect();
        let (program, mut problems) = compile(&sources, &stdlib, &tiers, index, Some(&self.levels));
        for (name, span) in self.missing_sets {
            let Some((file, _)) = sources.files().find(|(_, it)| it.name == name) else { continue };
            let error =
                Diagnostic::error("unknown-set", Span { file, ..span }, "there is no such folder");
            problems.push(crate::lint::with_advice(error));
        }
        (program, Diagnostics::new(sources, problems))
    }
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The path within the stdlib, and the text, of each of its scripts.
pub(crate) fn stdlib_scripts() -> Vec<(String, String)> {
    let scripts = embedded(&STDLIB, "stdlib").into_iter();
    scripts.map(|(path, it)| (path.display().to_string().replace('\\', "/"), it.text)).collect()
}

/// The name and text of each.
#[cfg(feature = "cli")]
pub(crate) fn built_in_scripts() -> Vec<(String, String)> {
    let folders = [embedded(&STDLIB, "stdlib"), embedded(&SAMPLES, "cards")];
    folders.into_iter().flatten().map(|(_, script)| (script.name, script.text)).collect()
}

pub(crate) fn path_within_stdlib(file: &Path) -> Option<&Path> {
    let is_stdlib = |folder: &&Path| folder.ends_with("stdlib") && folder.join("core").is_dir();
    file.strip_prefix(file.ancestors().find(is_stdlib)?).ok()
}

fn embedded(root: &Dir, folder: &str) -> BTreeMap<PathBuf, Script> {
    let mut scripts = BTreeMap::new();
    let mut entries: Vec<_> = root.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(inner) => entries.extend(inner.entries()),
            DirEntry::File(file) if file.path().extension().is_some_and(|e| e == "card") => {
                let name = format!("{BUILT_IN}{folder}/{}", file.path().display());
                let script = Script { name, text: decode(file.contents()) };
                scripts.insert(file.path().to_owned(), script);
            }
            DirEntry::File(_) => {}
        }
    }
    scripts
}
