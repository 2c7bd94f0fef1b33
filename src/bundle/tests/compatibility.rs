//! The files in `tests/compatibility` were written by the first release. Every later one opens them.

use super::passes;
use crate::Library;
use std::path::Path;

#[allow(dead_code, reason = "its `main`")]
#[path = "../../../examples/read_ir.rs"]
mod read_ir;

#[test]
fn the_first_formats_play_alone_and_beside_the_samples() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility");
    for (name, samples) in
        [("set", false), ("set-1.bundle", false), ("set-1.bundle", true), ("set-1.json", false)]
    {
        let builder = Library::builder().samples(samples).path(folder.join(name)).unwrap();
        let library = builder.build().unwrap();
        passes(&library, include_str!("../../../tests/compatibility/set.scenario"));
        let print = |card| format!("{card} {:016x}\n", library.fingerprint(card).unwrap());
        let prints = ["Ash Kite", "Sear", "Cairn Keeper", "Hard Terms", "Slag Vein"].map(print);
        let saved = include_str!("../../../tests/compatibility/fingerprints.txt");
        assert_eq!(prints.concat(), saved.replace('\r', ""), "old saves would be refused");
    }
}

#[test]
fn the_example_reads_the_ir_with_no_interpreter() {
    let report =
        read_ir::describe(include_str!("../../../tests/compatibility/set-1.json")).unwrap();
    assert!(report.contains("\nSear {X}{R}: deal, player, power\n"), "{report}");
}
