//! The analysis itself, tried on crates of a few lines.

use std::path::{Path, PathBuf};

use crate::{graph, imports::Imports};

fn read(files: &[(&str, &str)]) -> Imports {
    let files: Vec<_> = files.iter().map(|&(path, text)| (PathBuf::from(path), text.to_owned())).collect();
    Imports::read(Path::new("lib.rs"), &files)
}

/// What the module `a` imports, when one of its files holds `text`.
fn imported_by_a(file: &str, text: &str) -> Vec<String> {
    let root = "
        mod a; mod b; mod c; mod run;
        pub use {b::{B, inner::Old as New}, hecs};
        pub use self::c::*;
        pub use crate::{B as Alias, c::run};
        pub struct InRoot;";
    let imports = read(&[("lib.rs", root), ("b.rs", "pub struct B;"), ("c.rs", "pub struct C;"), (file, text)]);
    imports.by_module["a"].keys().cloned().collect()
}

#[test]
fn every_way_to_name_another_module_is_an_import() {
    for (file, text, module) in [
        ("a.rs", "use crate::b::B;", "b"),
        ("a.rs", "use crate::b;", "b"),
        ("a.rs", "use crate::{b::{self}};", "b"),
        ("a.rs", "use crate::b::*;", "b"),
        ("a.rs", "use crate::B;", "b"),
        ("a.rs", "use crate::New;", "b"),
        ("a.rs", "use crate::Alias;", "b"),
        ("a.rs", "use crate::C;", "c"),
        ("a.rs", "use crate::run;", "c"),
        ("a.rs", "use crate::run::Thing;", "run"),
        ("a.rs", "use super::B;", "b"),
        ("a/mod.rs", "use super::b::B;", "b"),
        ("a/deep.rs", "use super::super::B;", "b"),
        ("a.rs", "mod inline { use super::super::B; }", "b"),
        ("a.rs", "fn f(_: Vec<crate::B>) {}", "b"),
        ("a.rs", "fn f() { crate::B::new(); }", "b"),
        ("a.rs", "fn f() { vec![Pair { x: crate::B::new() }]; }", "b"),
        ("a.rs", "#[cfg(feature = \"x\")] use crate::B;", "b"),
        ("a.rs", "use crate::*; struct C; fn f(run: B, _: C) { run; }", "b"),
    ] {
        assert_eq!(imported_by_a(file, text), [module], "{file}: {text}");
    }
}

#[test]
fn what_only_looks_like_an_import_is_none() {
    for (file, text) in [
        ("a.rs", "/// See [`crate::B`].\nfn f() { \"crate::B\"; } // crate::B"),
        ("a.rs", "use crate::{InRoot, a::Own, hecs::World};"),
        ("a.rs", "use b::B; pub(crate) struct C;"),
        ("a/deep.rs", "use super::b::B;"),
        ("a.rs", "mod inline { use super::B; }"),
        ("a.rs", "#[cfg(test)] mod tests { use crate::B; }"),
        ("a.rs", "macro_rules! m { () => { $crate::B } }"),
    ] {
        assert_eq!(imported_by_a(file, text), [""; 0], "{file}: {text}");
    }
}

#[test]
fn a_cycle_is_reported_once_with_its_causes() {
    let with_c = |text: &str| {
        graph::cycles(
            &read(&[
                ("lib.rs", "mod a; mod b; mod c; mod d; pub use a::A;"),
                ("a.rs", "use crate::b::B;"),
                ("b/inner.rs", "use crate::c::C;"),
                ("c.rs", text),
                ("d.rs", "use crate::{A, c::C};"),
            ])
            .by_module,
        )
    };
    assert_eq!(with_c(""), [""; 0]);
    assert_eq!(
        with_c("use crate::A;"),
        ["a -> b -> c -> a (a.rs uses crate::b::B; b/inner.rs uses crate::c::C; c.rs uses crate::A)"]
    );
}

#[test]
fn an_order_allows_only_earlier_imports_and_listed_modules() {
    let imports = read(&[
        ("lib.rs", "mod low; mod high; pub mod facade { pub use crate::high::H; }"),
        ("low.rs", "pub struct L;"),
        ("high.rs", "pub struct H(crate::low::L);"),
    ]);
    assert_eq!(graph::against_order(&imports, &["low", "high"]), [""; 0]);
    assert_eq!(graph::against_order(&imports, &["low"]), ["high has no place in the order"]);
    assert_eq!(
        graph::against_order(&imports, &["high", "low"]),
        ["high imports low, which comes after it (high.rs uses crate::low::L)"]
    );
}

#[test]
fn a_cycle_between_files_is_found_through_re_exports() {
    let with_two = |text: &str| {
        let imports = read(&[
            ("lib.rs", "mod a; pub use a::*;"),
            ("a/mod.rs", "mod one; mod two; pub use self::{one::One, two::Two};"),
            ("a/one.rs", "use super::Two; pub struct One(Two);"),
            ("a/two.rs", text),
        ]);
        graph::cycles(&imports.by_file)
    };
    assert_eq!(with_two("pub struct Two;"), [""; 0]);
    assert_eq!(
        with_two("pub struct Two(Box<crate::One>);"),
        ["a/one.rs -> a/two.rs -> a/one.rs (a/one.rs uses super::Two; a/two.rs uses crate::One)"]
    );
}
