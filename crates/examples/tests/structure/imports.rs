//! Reads which of a crate's files import which, and the same for its top-level modules.
//!
//! A file imports the file that defines a name which it uses, under any feature. Re-exports are followed to the definition,
//! and are no imports themselves. Nor are doc links and `#[cfg(test)]` modules.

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

/// For each file or module, the others that it imports, each with the first file and path that does so.
pub type Graph = BTreeMap<String, BTreeMap<String, String>>;

pub struct Imports {
    pub by_file: Graph,
    /// What the root file itself defines belongs to no top-level module.
    pub by_module: Graph,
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
            scanner.files.insert(scanner.module.clone(), scanner.file.clone());
            scanner.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{}: {error}", file.display())));
        }

        let mut by_file: Graph = scanner.files.values().map(|file| (file.clone(), BTreeMap::new())).collect();
        let mut by_module: Graph = scanner.modules.iter().map(|module| (module[0].clone(), BTreeMap::new())).collect();
        for Mention { file, module, path } in &scanner.mentions {
            let is_test = scanner.test_modules.iter().any(|tests| module.starts_with(tests));
            let Some(owner) = scanner.owner(module, path, 0).filter(|_| !is_test) else { continue };
            let add = |graph: &mut Graph, from: Option<&String>, to: Option<&String>| {
                if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
                    let imported = graph.entry(from.clone()).or_default();
                    imported.entry(to.clone()).or_insert_with(|| format!("{file} uses {}", path.join("::")));
                }
            };
            let owning_file = (0..=owner.len()).rev().find_map(|length| scanner.files.get(&owner[..length]));
            add(&mut by_file, Some(file), owning_file);
            add(&mut by_module, module.first(), owner.first());
        }
        let with_code = scanner.with_code.iter().filter_map(|module| module.first().cloned()).collect();
        Self { by_file, by_module, with_code }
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
    /// The file of each module that has one.
    files: BTreeMap<Segments, String>,
    /// The modules that are declared, but for those of tests.
    modules: BTreeSet<Segments>,
    test_modules: Vec<Segments>,
    with_code: BTreeSet<Segments>,
    /// Each module with each item that it defines.
    items: BTreeSet<(Segments, String)>,
    /// The path behind each name that a module imports or re-exports.
    uses: BTreeMap<(Segments, String), Segments>,
    /// The paths that each module imports `*` from.
    globs: BTreeMap<Segments, Vec<Segments>>,
    /// Whether the `use` that is being read is a re-export.
    is_reexport: bool,
}

impl Scanner {
    /// The module that defines what `path` names when it is written in `module`. `None` if that is outside the crate.
    ///
    /// `depth` counts the imports that have been followed, since globs can lead round in a circle.
    fn owner(&self, module: &[String], path: &[String], depth: u32) -> Option<Segments> {
        let Some((name, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let inside = |module: &[String]| self.owner(module, rest, depth);
        let child = [module, std::slice::from_ref(name)].concat();
        let key = (module.to_vec(), name.clone());
        match name.as_str() {
            _ if depth > 8 => None,
            "crate" => inside(&[]),
            "self" => inside(module),
            "super" => inside(module.split_last()?.1),
            "*" => Some(module.to_vec()),
            // A function can share its name with a module. Only the module can have more of the path after it.
            _ if self.modules.contains(&child) && !rest.is_empty() => inside(&child).or(Some(child)),
            _ if self.items.contains(&key) => Some(module.to_vec()),
            _ if self.uses.contains_key(&key) => self.owner(module, &[&self.uses[&key], rest].concat(), depth + 1),
            _ if self.modules.contains(&child) => Some(child),
            _ => self.globs.get(module)?.iter().find_map(|glob| {
                let source = self.owner(module, glob, depth + 4)?;
                self.owner(&source, path, depth + 1)
            }),
        }
    }

    /// One word in lower case is taken for a variable, unless the module imports it by name.
    fn mention_in_code(&mut self, path: Segments) {
        let is_variable = |word: &String| {
            !word.starts_with(char::is_uppercase) && !self.uses.contains_key(&(self.module.clone(), word.clone()))
        };
        if !path.is_empty() && !matches!(&path[..], [word] if is_variable(word)) {
            self.mention(path);
        }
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
                self.globs.entry(self.module.clone()).or_default().push(prefix.to_vec());
                if !self.is_reexport {
                    self.mention([prefix, &["*".to_owned()]].concat());
                }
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
        self.uses.insert((self.module.clone(), name), path.clone());
        if !self.is_reexport {
            self.mention(path);
        }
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
                    self.mention_in_code(std::mem::take(&mut path));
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
        self.mention_in_code(path);
    }
}

impl Visit<'_> for Scanner {
    fn visit_item(&mut self, item: &Item) {
        if !matches!(item, Item::Use(_) | Item::Mod(_)) {
            self.with_code.insert(self.module.clone());
        }
        if let Some(name) = name_of(item) {
            self.items.insert((self.module.clone(), name.to_string()));
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        if item.attrs.iter().any(is_cfg_test) {
            self.test_modules.push(self.module.clone());
        } else {
            self.modules.insert(self.module.clone());
        }
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.is_reexport = !matches!(item.vis, syn::Visibility::Inherited);
        self.read_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention_in_code(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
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
