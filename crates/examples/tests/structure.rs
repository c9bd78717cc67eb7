//! The rules of `docs/architecture.md`: imports point one way, and only core's `ecs` module names hecs.

#[path = "structure/graph.rs"]
mod graph;
#[path = "structure/imports.rs"]
mod imports;
#[path = "structure/samples.rs"]
mod samples;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use imports::Imports;
use serde_json::Value;

/// Core's top-level modules. Each may import only those before it.
const CORE_ORDER: &[&str] = &[
    "builders", "math", "frame", "scene", "stage", "camera", "parallax", "comment", "extract", "gizmo", "pick", "ecs",
];

/// The siblings that a crate may depend on, outside its tests. Names are without `multiplane-`.
fn allowed_siblings(name: &str) -> &'static [&'static str] {
    match name {
        "core" | "shaders" | "assets" | "art" => &[],
        "render" => &["core", "shaders"],
        "raster" | "text" | "formats" => &["core"],
        "bevy_multiplane" => &["core", "player", "render", "shaders"],
        "player" => &["core", "raster", "text", "formats", "assets"],
        "app" => &["core", "render", "raster"],
        "multiplane" => &["core", "render", "raster", "text", "formats", "player", "app"],
        "cli" | "examples" | "web" => {
            &["multiplane", "core", "render", "raster", "text", "formats", "player", "app", "shaders", "assets"]
        }
        _ => panic!("`{name}` is a new crate: list the siblings that it may depend on"),
    }
}

#[test]
fn no_crate_has_an_import_cycle_between_its_files_or_its_top_level_modules() {
    let mut problems = Vec::new();
    for package in packages() {
        for target in package["targets"].as_array().unwrap() {
            let root = Path::new(target["src_path"].as_str().unwrap());
            let is_test = target["kind"][0] == "test";
            if !is_test && (root.ends_with("lib.rs") || root.ends_with("main.rs")) {
                let imports = imports_of(root);
                let cycles = [graph::cycles(&imports.by_file), graph::cycles(&imports.by_module)].concat();
                problems.extend(cycles.iter().map(|cycle| format!("{}: {cycle}", package["name"])));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn each_module_of_core_imports_only_those_before_it() {
    assert_none(&graph::against_order(&imports_of(&core_sources().join("lib.rs")), CORE_ORDER));
}

#[test]
fn each_crate_depends_only_on_siblings_below_it() {
    let short_name = |package: &Value| package["name"].as_str().unwrap().trim_start_matches("multiplane-").to_owned();
    let mut problems = Vec::new();
    for package in packages() {
        let name = short_name(&package);
        let allowed = allowed_siblings(&name);
        for dependency in package["dependencies"].as_array().unwrap() {
            let (other, is_sibling) = (short_name(dependency), dependency["path"].is_string());
            if is_sibling && dependency["kind"] != "dev" && !allowed.contains(&other.as_str()) {
                problems.push(format!("{name} depends on {other}, but may only depend on {allowed:?}"));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn core_names_hecs_only_in_its_ecs_module_and_its_root() {
    let mut problems = Vec::new();
    for (path, text) in rust_files(&core_sources()) {
        if !path.starts_with("ecs")
            && path != Path::new("lib.rs")
            && let Some(index) = text.lines().position(|line| line.to_lowercase().contains("hecs"))
        {
            problems.push(format!("{}:{} names hecs", path.display(), index + 1));
        }
    }
    assert_none(&problems);
}

#[test]
fn the_rust_of_every_doc_page_is_compiled() {
    let listed = include_str!("../src/lib.rs");
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")).unwrap();
    let names = pages.map(|page| page.unwrap().file_name().into_string().unwrap());
    let missing = names.filter(|name| name.ends_with(".md") && !listed.contains(&format!("/docs/{name}\"")));
    assert_none(&Vec::from_iter(missing.map(|name| format!("src/lib.rs does not include docs/{name}"))));
}

#[track_caller]
fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

/// The workspace's members, as `cargo metadata` describes them.
fn packages() -> Vec<Value> {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version=1", "--no-deps"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn core_sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src")
}

fn imports_of(root: &Path) -> Imports {
    Imports::read(Path::new(root.file_name().unwrap()), &rust_files(root.parent().unwrap()))
}

/// The text of each Rust file in or below a folder, with its path from that folder.
fn rust_files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let name = PathBuf::from(entry.unwrap().file_name());
        let path = folder.join(&name);
        if path.is_dir() {
            files.extend(rust_files(&path).into_iter().map(|(below, text)| (name.join(below), text)));
        } else if name.extension().is_some_and(|extension| extension == "rs") {
            files.push((name, fs::read_to_string(path).unwrap()));
        }
    }
    files.sort();
    files
}
