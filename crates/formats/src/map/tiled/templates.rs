//! Merges Tiled objects with their templates.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{Node, Reader, ResolvedObject, at};
use crate::{
    files::beside,
    problem::{Place, Result},
};

const DEPTH_LIMIT: usize = 8;
const SHAPES: &[&str] = &["ellipse", "capsule", "point", "polygon", "polyline", "text"];

impl Reader<'_, '_> {
    /// Merges an object with its template. Returns `None` if the template cannot be read. `within` is the chain of
    /// templates that are being resolved, which detects cycles.
    pub fn resolve(
        &mut self,
        object: &Node,
        path: &Path,
        within: &mut Vec<PathBuf>,
        place: Place<'_>,
    ) -> Result<Option<ResolvedObject>> {
        let mut resolved = ResolvedObject::default();
        if let Some(source) = object.get("template") {
            let key = (beside(self.builder.files, path, source), self.in_tile);
            if !self.cache.templates.contains_key(&key) {
                let template = self.template(&key.0, within, place)?;
                self.cache.templates.insert(key.clone(), template);
            }
            let Some(template) = &self.cache.templates[&key] else { return Ok(None) };
            resolved = template.clone();
        }
        resolved.node.attributes.splice(..0, object.attributes.iter().cloned());
        if object.all(SHAPES).next().is_some() {
            resolved.node.children = object.all(SHAPES).cloned().collect();
        }
        let of_template = std::mem::replace(&mut resolved.custom, self.properties_of(object, place));
        resolved.custom.inherit(&of_template.properties, &of_template.details);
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
            && !self.in_tile
        {
            resolved.tilesets = Some(Rc::new(self.tilesets_of(&node, path)?));
        }
        Ok(resolved)
    }
}
