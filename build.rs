//! Rebuilds the binary when a file is added to the demo that is built into it.

fn main() {
    println!("cargo::rerun-if-changed=demo");
}
