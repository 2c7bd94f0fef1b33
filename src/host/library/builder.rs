//! Gathers the scripts and bundles of a library.

use super::Library;
use super::compile::{Compilation, Purpose};
use crate::Limits;
use crate::built_in::path_within_stdlib;
use crate::bundle::is_compiled;
use crate::check::index::Index;
use crate::engine::{CardSource, Catalog};
use crate::host::files::{RealPaths, read_at_most, real_path, start_of};
use crate::host::functions::Functions;
use crate::host::set;
use crate::host::{ReadError, Value, find_files};
use crate::lint::Levels;
use crate::syntax::SET_FILE;
use crate::text::{Diagnostics, Span, decode, has_extension};
use foldhash::HashSet;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Script(String),
    /// A bundle or an IR file.
    Compiled(Vec<u8>),
}

impl Script {
    fn new(name: String, text: String) -> Script {
        Script { name, content: Content::Script(text) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Script(text) = &self.content { Some(text) } else { None }
    }
}

/// Gathers scripts in tiers. Where two tiers define a name, the earlier wins; the built-in cards
/// come last.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LibraryBuilder {
    pub(super) closed_tiers: Vec<Vec<Script>>,
    pub(super) tier: Vec<Script>,
    /// Files that stand in for built-in ones, by their path within the standard library.
    pub(super) stdlib: BTreeMap<PathBuf, Script>,
    read: HashSet<OsString>,
    real_paths: RealPaths,
    /// Text that stands in for files, by their real path.
    unsaved: BTreeMap<PathBuf, String>,
    /// Each `use` of a folder that is not there, by the name of its file.
    pub(super) missing_sets: Vec<(String, Span)>,
    pub(super) levels: Levels,
    pub(super) without_samples: bool,
    pub(super) limits: Limits,
    functions: Functions,
}

impl LibraryBuilder {
    /// Adds a script. `name` is only for messages.
    pub fn script(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.tier.push(Script::new(name.into(), text.into()));
        self
    }

    /// Adds the cards of a bundle or an IR file, as `cardscript build` writes them. Scripts cannot
    /// use its definitions. `name` is only for messages.
    pub fn bundle(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.tier.push(Script { name: name.into(), content: Content::Compiled(bytes.into()) });
        self
    }

    /// Adds a script, a bundle, an IR file, or every `.card` file in a folder and below it. A file
    /// is read only once.
    ///
    /// A file in a copy of the standard library (a folder named `stdlib` that holds `core`) takes
    /// the place of the built-in file at the same path.
    ///
    /// # Errors
    ///
    /// The first file or folder that cannot be read.
    pub fn path(mut self, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let (real, is_plain_file) = self.real_paths.of(path);
        if is_plain_file || self.unsaved.contains_key(&real) {
            return self.read(path, real);
        }
        for file in find_files(path, "card")? {
            let (real, _) = self.real_paths.of(&file);
            self = self.read(&file, real)?;
        }
        Ok(self)
    }

    fn read(mut self, file: &Path, real: PathBuf) -> Result<Self, ReadError> {
        if !self.read.insert(real.as_os_str().to_owned()) {
            return Ok(self);
        }
        let name = file.display().to_string();
        if let Some(text) = self.unsaved.get(&real).cloned() {
            return Ok(self.file(&real, name, text));
        }
        let Limits { file_bytes, bundle_bytes, .. } = self.limits;
        let most = |start: &[u8]| if is_compiled(file, start) { bundle_bytes } else { file_bytes };
        let bytes = read_at_most(file, most)?;
        Ok(match is_compiled(file, &bytes) {
            true => self.bundle(name, bytes),
            false => self.file(&real, name, decode(&bytes)),
        })
    }

    /// Adds a path as the command's `--cards` does: as a tier of its own, together with the rest
    /// of its set and the sets that it uses.
    ///
    /// # Errors
    ///
    /// The first file or folder that cannot be read.
    pub fn cards(self, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        self.next_tier().files_and_sets(&find_files(path.as_ref(), "card")?)
    }

    /// Adds scripts together with the rest of their [sets](crate::set_files), and the sets that
    /// those use. Each set is a tier. A `.scenario` file only brings in its set, and a bundle or
    /// an IR file is in none.
    ///
    /// # Errors
    ///
    /// The first file or folder that cannot be read.
    #[doc(hidden)]
    pub fn files_and_sets(mut self, files: &[PathBuf]) -> Result<Self, ReadError> {
        let is_script = |file: &Path| has_extension(file, "card");
        let (bundles, files): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|it| !is_script(it) && is_compiled(it, &start_of(it)));
        self = bundles.iter().try_fold(self, Self::path)?;
        for (at, tier) in set::tiers(&files)?.iter().enumerate() {
            self = if at == 0 { self } else { self.next_tier() };
            self = tier.iter().try_fold(self, Self::path)?;
        }
        Ok(self)
    }

    /// From now on, the file at `path` reads as this text, whether or not it exists.
    #[doc(hidden)]
    pub fn unsaved(mut self, path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.unsaved.insert(real_path(path.as_ref()), text.into());
        self
    }

    /// Sets the levels of lints for this build.
    pub fn levels(self, levels: Levels) -> Self {
        LibraryBuilder { levels, ..self }
    }

    /// Sets the limits for this build, and for the games of its library. A file is measured as it
    /// is read, so set them before adding paths.
    pub fn limits(self, limits: Limits) -> Self {
        LibraryBuilder { limits, ..self }
    }

    /// Adds the text of the file whose real path is `real`.
    pub(crate) fn file(mut self, real: &Path, name: String, text: String) -> Self {
        if real.ends_with(SET_FILE)
            && let Some(root) = real.parent()
        {
            let missing = set::uses(&text).into_iter().filter(|it| !root.join(&it.text).is_dir());
            self.missing_sets.extend(missing.map(|folder| (name.clone(), folder.span)));
        }
        let script = Script::new(name, text);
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
        self.closed_tiers.insert(0, scripts.map(|(name, text)| Script::new(name, text)).collect());
        self
    }

    /// Keeps only the definitions of the scripts added so far.
    #[cfg(feature = "cli")]
    pub(crate) fn without_cards(mut self) -> Self {
        for script in self.closed_tiers.iter_mut().flatten().chain(&mut self.tier) {
            if let Content::Script(text) = &mut script.content {
                *text = crate::syntax::without_cards(text);
            }
        }
        self
    }

    /// Whether the built-in cards are included. They are, unless this says otherwise.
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
        let (library, problems) = self.prepare(Purpose::PlayIfSound);
        if problems.has_errors() { Err(problems) } else { Ok(library()) }
    }

    /// Compiles the scripts, and gives the cards that are sound along with every problem found.
    pub fn build_lenient(self) -> (Library, Diagnostics) {
        self.build_indexed(None)
    }

    /// The same, and fills in an index for an editor.
    pub(crate) fn build_indexed(self, index: Option<&mut Index>) -> (Library, Diagnostics) {
        let (library, problems) = self.prepare(Purpose::Play(index));
        (library(), problems)
    }

    /// The library is made only if it is wanted.
    fn prepare(self, purpose: Purpose) -> (impl FnOnce() -> Library + use<>, Diagnostics) {
        let mut supplied = self.functions.clone();
        supplied.optional |= matches!(purpose, Purpose::Play(Some(_)));
        let Compilation { program, sources, mut problems, pool, .. } = self.compile(purpose);
        let (functions, missing) = supplied.bind(&program);
        problems.extend(missing);
        let problems = Diagnostics::new(sources.clone(), problems);
        let pool = pool.map(|pool| Box::new(pool) as Box<dyn CardSource>);
        (move || Library::new(Catalog::new(program, pool), sources, functions), problems)
    }

    /// Finds every problem in the scripts that were added. It is faster than building, as it makes
    /// no card ready for play, and reads only those built-in words that they could use.
    pub fn check(self) -> Diagnostics {
        let Compilation { sources, problems, .. } = self.compile(Purpose::Check);
        Diagnostics::new(sources, problems)
    }
}
