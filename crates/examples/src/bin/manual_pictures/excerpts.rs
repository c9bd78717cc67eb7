//! Checks that the manual shows the very code that this program runs.

use std::{error::Error, fs};

const PAGES: [&str; 7] = ["tutorial", "games", "camera", "sprites", "levels", "materials", "embedding"];
const SOURCES: [&str; 2] = [include_str!("../tutorial.rs"), include_str!("recipes.rs")];

/// Fails if a page has a Rust function that the sources lack. Imports and `main` differ, and are left to the doctests.
pub fn check() -> Result<(), Box<dyn Error>> {
    let sources = SOURCES.concat().replace("\r\n", "\n").replace("pub fn", "fn");
    for page in PAGES {
        let path = format!("docs/{page}.md");
        let text = fs::read_to_string(&path)?.replace("\r\n", "\n");
        let blocks = text.split("```").skip(1).step_by(2).filter(|block| block.starts_with("rust"));
        let functions = blocks.flat_map(|block| block.split("\nfn ").skip(1));
        for function in functions.filter(|function| !function.starts_with("main(")) {
            if !sources.contains(function.trim_end()) {
                let name = function.split('(').next().unwrap_or_default();
                return Err(format!("`{name}` in {path} differs from its source in crates/examples/src/bin").into());
            }
        }
    }
    Ok(())
}
