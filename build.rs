//! The scripts that are built into the library count as its sources.

fn main() {
    println!("cargo::rerun-if-changed=stdlib");
    println!("cargo::rerun-if-changed=cards");
    println!("cargo::rerun-if-changed=grammar/english");
}
