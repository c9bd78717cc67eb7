//! The Rust examples of the tutorial and the guides.

use std::process::Command;

#[test]
fn the_manuals_examples_match_their_sources_and_do_what_it_says() {
    let output = Command::new(env!("CARGO_BIN_EXE_manual_pictures")).arg("--check").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
