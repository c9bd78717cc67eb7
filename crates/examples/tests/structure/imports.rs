//! Reads which of a crate's top-level modules import which.
//!
//! Any path in code counts as an import, under any feature. Doc links and `#[cfg(test)]` modules do not. What the root
//! file itself defines belongs to no module.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Item, UseTree,
    visit::{self, Visit},
};

/// The parts of a path: `a::b` is `["a", "b"]`.
type Segments = Vec<String>;

pub struct Imports {
    /// For each top-level module, the others that it imports, each with the first file and path that does so.
    pub by_module: BTreeMap<String, BTreeMap<String, String>>,
    /// The top-level modules that do more than re-export.
    pub with_code: BTreeSet<String>,
}

impl Imports {
    /// `files` holds the text of each file, by its path from the folder of `root`.
    pub fn read(root: &Path, files: &[(PathBuf, String)]) -> Self {
        let mut scanner = Scanner::default();
        for (file, text) in files {
            scanner.file = file.to_string_lossy().replace('\\', "/");
            scanner.module = if file == root { Vec::new() } else { module_of(file) };
            scanner.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{}: {error}", file.display())));
        }

        let mut by_module: BTreeMap<_, _> =
            scanner.top_level.iter().map(|module| (module.clone(), BTreeMap::new())).collect();
        for mention in &scanner.mentions {
            let Some(importer) = mention.module.first() else { continue };
            let Some(imported) = by_module.get_mut(importer) else { continue };
            if scanner.test_modules.iter().any(|tests| mention.module.starts_with(tests)) {
                continue;
            }
            if let Some(path) = scanner.absolute(&mention.module, &mention.path)
                && let Some(owner) = scanner.owner(&path)
                && owner != *importer
            {
                imported.entry(owner).or_insert_with(|| format!("{} uses {}", mention.file, mention.path.join("::")));
            }
        }
        let with_code = scanner.with_code.iter().filter_map(|module| module.first().cloned()).collect();
        Self { by_module, with_code }
    }
}

fn module_of(file: &Path) -> Segments {
    let parts: Segments = file.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
    parts.into_iter().filter(|part| part != "mod").collect()
}

/// A path as it is written, and where.
struct Mention {
    file: String,
    module: Segments,
    path: Segments,
}

#[derive(Default)]
struct Scanner {
    /// The file and the module that are being read.
    file: String,
    module: Segments,

    mentions: Vec<Mention>,
    top_level: BTreeSet<String>,
    test_modules: Vec<Segments>,
    with_code: BTreeSet<Segments>,
    /// Each module with each name that it defines or imports.
    names: BTreeSet<(Segments, String)>,
    /// Each module with each path that it imports `*` from.
    globs: Vec<(Segments, Segments)>,
    /// The path behind each name that the root imports or re-exports.
    root_uses: BTreeMap<String, Segments>,
}

impl Scanner {
    /// The path from the crate's root, or `None` for one that stays in its module or leaves the crate.
    fn absolute(&self, module: &[String], path: &[String]) -> Option<Segments> {
        match path.first()?.as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" | "super" => {
                let levels_up = path.iter().filter(|&part| part == "super").count();
                let rest = path.iter().skip_while(|&part| part == "self" || part == "super");
                Some(module[..module.len().checked_sub(levels_up)?].iter().chain(rest).cloned().collect())
            }
            _ if module.is_empty() => Some(path.to_vec()),
            first => {
                // After `use crate::*`, a bare name may be the root's. One word in lower case is taken for a variable.
                let may_be_item = path.len() > 1 || first.starts_with(char::is_uppercase);
                (may_be_item && self.imports_whole_root(module) && !self.has(module, first)).then(|| path.to_vec())
            }
        }
    }

    fn imports_whole_root(&self, module: &[String]) -> bool {
        let is_root = |path: &Segments| path == &["crate"] || *path == vec!["super"; module.len()];
        self.globs.iter().any(|(importer, path)| importer == module && is_root(path))
    }

    fn has(&self, module: &[String], name: &str) -> bool {
        self.names.contains(&(module.to_vec(), name.to_owned()))
    }

    /// The top-level module that a path from the root leads into.
    fn owner(&self, path: &[String]) -> Option<String> {
        let (first, rest) = path.split_first()?;
        let is_module = self.top_level.contains(first);
        // A function can share its name with a module. Only the module can have more of the path after it.
        if is_module && !rest.is_empty() {
            return Some(first.clone());
        }
        if let Some(source) = self.root_uses.get(first) {
            let source = self.absolute(&[], source)?;
            // `pub use hecs` leads to itself.
            return if source == [first.clone()] { None } else { self.owner(&source) };
        }
        if is_module {
            return Some(first.clone());
        }
        let root_globs = self.globs.iter().filter(|(importer, _)| importer.is_empty());
        let source = root_globs.filter_map(|(_, path)| self.absolute(&[], path)).find(|from| self.has(from, first))?;
        source.first().cloned()
    }

    fn mention(&mut self, path: Segments) {
        self.mentions.push(Mention { file: self.file.clone(), module: self.module.clone(), path });
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
        match tree {
            UseTree::Path(part) => self.read_use(&extended(&part.ident), &part.tree),
            UseTree::Name(leaf) => self.import(leaf.ident.to_string(), extended(&leaf.ident)),
            UseTree::Rename(leaf) => self.import(leaf.rename.to_string(), extended(&leaf.ident)),
            UseTree::Glob(_) => {
                self.globs.push((self.module.clone(), prefix.to_vec()));
                self.mention([prefix, &["*".to_owned()]].concat());
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(prefix, tree);
                }
            }
        }
    }

    fn import(&mut self, name: String, path: Segments) {
        let name = if name == "self" { path[path.len() - 2].clone() } else { name };
        if self.module.is_empty() {
            self.root_uses.insert(name.clone(), path.clone());
        }
        self.names.insert((self.module.clone(), name));
        self.mention(path);
    }

    /// `syn` leaves a macro's arguments as tokens, so the paths among them are picked out here.
    fn read_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;
        let mut after_dollar = false;
        for token in tokens {
            let is_dollar = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '$');
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                TokenTree::Ident(word) if colons == 2 => {
                    path.push(word.to_string());
                    colons = 0;
                }
                other => {
                    self.mention(std::mem::take(&mut path));
                    colons = 0;
                    match other {
                        // `$crate::Name` is used where the macro is called, not where it is defined.
                        TokenTree::Ident(word) if after_dollar => path.push(format!("${word}")),
                        TokenTree::Ident(word) => path.push(word.to_string()),
                        TokenTree::Group(group) => self.read_tokens(group.stream()),
                        _ => {}
                    }
                }
            }
            after_dollar = is_dollar;
        }
        self.mention(path);
    }
}

impl Visit<'_> for Scanner {
    fn visit_item(&mut self, item: &Item) {
        if !matches!(item, Item::Use(_) | Item::Mod(_)) {
            self.with_code.insert(self.module.clone());
        }
        if let Some(name) = name_of(item) {
            self.names.insert((self.module.clone(), name.to_string()));
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        if item.attrs.iter().any(is_cfg_test) {
            self.test_modules.push(self.module.clone());
        } else if self.module.len() == 1 {
            self.top_level.insert(item.ident.to_string());
        }
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.read_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.read_tokens(call.tokens.clone());
    }
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Mod(item) => Some(&item.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}
