//! The invariants of `docs/architecture.md` that can be read off the source.

use cardscript::find_files;
use std::path::Path;

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that starts the text: `a::b` has one, and `{a::b, c}` two.
fn first_names(text: &str) -> Vec<&str> {
    let (mut depth, mut names) = (0, Vec::new());
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if at == 0 || depth == 1 && letter == ',' {
            names.extend(words(text[at..].split('}').next().unwrap()).next());
        }
        if depth == 0 {
            break;
        }
    }
    names
}

#[test]
fn a_module_uses_only_those_before_it() {
    let (page, root) = (read("docs/architecture.md"), read("src/lib.rs"));
    let order: Vec<_> = words(page.split("```").nth(1).unwrap()).collect();
    // A name that the root exports belongs to the module last named before it.
    let exports: Vec<_> = words(&root[root.find("\npub use").unwrap()..]).collect();
    let rank = |name: &str| {
        let before = exports.iter().position(|it| *it == name).map_or(&[][..], |at| &exports[..at]);
        let mut owners = [&name].into_iter().chain(before.iter().rev());
        owners.find_map(|owner| order.iter().position(|it| it == owner)).expect(name)
    };
    for path in find_files(Path::new("src"), "rs").unwrap() {
        let name = path.display().to_string();
        let module = words(&name).nth(1).unwrap();
        if name.contains("test") || ["lib", "main"].contains(&module) {
            continue;
        }
        let text = read(&path);
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        for used in code.split("crate::").skip(1).flat_map(first_names) {
            assert!(rank(used) <= rank(module), "{name} uses `{used}`");
        }
    }
}
