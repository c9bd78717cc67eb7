//! Lists the scenes and the art, so that adding a file needs no change to the code.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let mut entries: Vec<String> = Vec::new();
    for (prefix, extension) in [("", ".toml"), ("", ".txt"), ("art/", ".png")] {
        println!("cargo::rerun-if-changed=./{prefix}");
        for entry in fs::read_dir(format!("./{prefix}"))? {
            let name = format!("{prefix}{}", entry?.file_name().display());
            if name.ends_with(extension) && name != "Cargo.toml" {
                entries.push(format!(
                    "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?})))"
                ));
            }
        }
    }
    entries.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{}]", entries.join(",\n")))?)
}
