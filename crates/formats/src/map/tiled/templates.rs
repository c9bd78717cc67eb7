//! The templates that objects take their settings from.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{Reader, at, node::Node, tile_ids::Tilesets};
use crate::{Properties, files::beside, map::warnings::Place, problem::Result};

const DEPTH_LIMIT: usize = 8;
const SHAPES: &[&str] = &["ellipse", "capsule", "point", "polygon", "polyline", "text"];

/// An object with its template filled in.
#[derive(Clone, Default)]
pub(super) struct ResolvedObject {
    pub node: Node,
    pub properties: Properties,
    /// Those that its tile id refers to, if not the map's.
    pub tilesets: Option<Rc<Tilesets>>,
}

impl Reader<'_, '_> {
    /// `None` if its template cannot be read. `within` is the chain of templates that led here.
    pub fn resolve(
        &mut self,
        object: &Node,
        path: &Path,
        within: &mut Vec<PathBuf>,
        place: Place<'_>,
    ) -> Result<Option<ResolvedObject>> {
        let mut resolved = ResolvedObject::default();
        if let Some(source) = object.get("template") {
            let source = beside(self.builder.files, path, source);
            if !self.templates.contains_key(&source) {
                let template = self.template(&source, within, place)?;
                self.templates.insert(source.clone(), template);
            }
            let Some(template) = &self.templates[&source] else { return Ok(None) };
            resolved = template.clone();
        }
        resolved.node.attributes.splice(..0, object.attributes.iter().cloned());
        if object.all(SHAPES).next().is_some() {
            resolved.node.children = object.all(SHAPES).cloned().collect();
        }
        resolved.properties.extend(self.properties_of(object, place));
        if object.get("gid").is_some() {
            resolved.tilesets = None;
        }
        Ok(Some(resolved))
    }

    fn template(
        &mut self,
        path: &Path,
        within: &mut Vec<PathBuf>,
        named_at: Place<'_>,
    ) -> Result<Option<ResolvedObject>> {
        let damage = |cause: &str| named_at(format!("the template \"{}\" {cause}", path.display()));
        if within.iter().any(|outer| outer == path) {
            self.builder.warnings.add_damage(damage("includes itself"));
            return Ok(None);
        }
        if within.len() == DEPTH_LIMIT {
            return Err(named_at(format!("templates can be nested at most {DEPTH_LIMIT} deep")));
        }
        let opened = self.open(path, "template");
        let Some(node) = self.builder.warnings.warn_if_damaged(opened, named_at)? else { return Ok(None) };
        let Some(object) = node.child("object") else {
            self.builder.warnings.add_damage(damage("has no object"));
            return Ok(None);
        };
        within.push(path.into());
        let mut resolved = self.resolve(object, path, within, &at(path, object, "its object"))?;
        if let Some(resolved) = &mut resolved
            && object.get("gid").is_some()
        {
            resolved.tilesets = Some(Rc::new(self.tilesets_of(&node, path)?));
        }
        Ok(resolved)
    }
}
