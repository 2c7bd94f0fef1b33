//! The `library.` methods.

use super::failure::{Code, Failure};
use super::{Reply, Server};
use crate::{Library, LibraryBuilder, Value};
use serde_json::json;
use std::path::PathBuf;

params! {
    Load {
        #[serde(default)] scripts: Vec<Script>,
        #[serde(default)] paths: Vec<PathBuf>,
        samples: Option<bool>,
        #[serde(default)] functions: Vec<String>,
        #[serde(default)] lenient: bool
    }
    Script { name: String, text: String }
    Which { #[serde(default)] library: u64 }
    Text { #[serde(default)] library: u64, card: String }
}

impl Server {
    fn gather(&self, load: Load) -> Result<LibraryBuilder, Failure> {
        let limits = self.libraries.get(0)?.limits();
        let mut builder = Library::builder().limits(limits).samples(load.samples.unwrap_or(true));
        for Script { name, text } in load.scripts {
            builder = builder.script(name, text);
        }
        for path in load.paths {
            builder = builder.cards(path)?;
        }
        for signature in load.functions {
            let (wire, library) = (self.wire.clone(), self.libraries.next);
            let name = signature.split(['(', '-']).next().unwrap_or_default().trim().to_owned();
            builder = builder.function(signature, move |arguments: &[Value]| {
                let params = json!({ "library": library, "name": name, "arguments": arguments });
                let result = wire.ask("function.call", params)?;
                serde_json::from_value(result).map_err(|error| error.to_string())
            });
        }
        Ok(builder)
    }

    pub(super) fn load(&mut self, load: Load) -> Reply {
        let lenient = load.lenient;
        let (library, problems) = self.gather(load)?.build_lenient();
        if problems.has_errors() && !lenient {
            return Err(Failure::of(Code::Load, &problems));
        }
        Ok(json!({ "library": self.libraries.add(library), "diagnostics": problems }))
    }

    pub(super) fn check(&self, load: Load) -> Reply {
        Ok(json!({ "diagnostics": self.gather(load)?.check() }))
    }

    pub(super) fn cards(&self, Which { library }: Which) -> Reply {
        Ok(json!({ "cards": self.libraries.get(library)?.card_names() }))
    }

    pub(super) fn text(&self, Text { library, card }: Text) -> Reply {
        let text = self.libraries.get(library)?.rules_text(&card);
        let missing = || Failure::new(Code::NotFound, format!("there is no card {card:?}"));
        Ok(json!({ "text": text.ok_or_else(missing)?.to_string() }))
    }

    pub(super) fn drop_library(&mut self, Which { library }: Which) -> Reply {
        if library == 0 {
            return Err(Failure::new(Code::Params, "library 0 is the server's own, and stays"));
        }
        self.libraries.remove(library)
    }
}
