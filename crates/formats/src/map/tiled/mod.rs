//! Tiled maps, in XML or JSON.

mod cells;
mod grid;
mod layers;
mod node;
mod objects;
mod properties;
mod templates;
mod tile_ids;
mod tileset;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use multiplane_core::{Color, Image, Parallax, Rect};

use self::{
    grid::Grid, layers::Inherited, node::Node, templates::ResolvedObject, tile_ids::Tilesets, tileset::Tileset,
};
use super::{Builder, MapOptions, Properties, object::bytes_of, warnings::Place};
use crate::{
    fault::{Fault, FileFault},
    files::beside,
    problem::{Problem, Result, quoted},
};

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    path: &'r Path,
    grid: Grid,
    size: [i64; 2],
    infinite: bool,
    map_tilesets: Tilesets,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    /// `None` for one that could not be read.
    templates: HashMap<PathBuf, Option<ResolvedObject>>,
    /// How many cells the layers so far have.
    cells: i64,
    /// The box around the tiles of an infinite map.
    occupied: Option<Rect>,
}

/// Turns a cause into a problem at a node.
fn at<'a>(path: &'a Path, node: &'a Node, what: &'a str) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem { line: node.line, ..Problem::new(path, format!("in {what}: {cause}")) }
}

pub(super) fn load(builder: &mut Builder<'_>, path: &Path, text: String, options: MapOptions) -> Result<()> {
    let root = Node::parse(&text).map_err(|fault| fault.into_problem(path))?;
    drop(text);
    if root.name != "map" && root.get("orientation").is_none() {
        return Err(Problem::new(
            path,
            "this is not a map or a project; for a tileset, a template or a level, open the file that uses it",
        ));
    }
    let place = &at(path, &root, "the map");
    let side = |key: &str| root.whole(key, 0..=1 << 20, Some(0)).map_err(place);
    let size = [side("width")?, side("height")?];
    let grid = Grid::read(&root, size[1] as f64).map_err(place)?;
    let mut reader = Reader {
        builder,
        path,
        grid,
        size,
        infinite: root.flag("infinite", false),
        map_tilesets: Tilesets::default(),
        tilesets: HashMap::new(),
        templates: HashMap::new(),
        cells: 0,
        occupied: None,
    };
    let origin = ["parallaxoriginx", "parallaxoriginy"].map(|key| reader.number_or(&root, key, 0.0, place));
    let origin = if options.add_parallax_origin { origin.map(|side| -side) } else { origin };
    reader.builder.map.background = reader.color_of(&root, "backgroundcolor", place);
    reader.builder.map.properties = reader.properties_of(&root, place);
    reader.map_tilesets = reader.tilesets_of(&root, path)?;
    reader.layers(&root, Inherited::outermost(Parallax::default().with_origin(origin)))?;

    let Reader { map_tilesets, occupied, .. } = reader;
    for (first, set) in &map_tilesets.0 {
        for (id, own) in &set.properties {
            builder.count_details(bytes_of(own)).map_err(|cause| Problem::new(path, cause))?;
            builder.map.tile_properties.insert(first + id, own.clone());
        }
    }
    builder.map.extent = occupied.unwrap_or_else(|| grid.extent(size));
    builder.map.tile_size = grid.cell;
    Ok(())
}

impl Reader<'_, '_> {
    /// A tileset's or a template's own file.
    fn open(&mut self, path: &Path, what: &str) -> std::result::Result<Node, Fault> {
        let mut read = || {
            let node = Node::parse(&self.builder.read(path)?)?;
            if node.name == what || node.name.is_empty() {
                Ok(node)
            } else {
                Err(Fault::Damage(format!("it is not a {what}")).into())
            }
        };
        read().map_err(|fault: FileFault| fault.into_fault(what, path))
    }

    /// A setting that is not a number gives a warning, and its default.
    fn number_or(&mut self, node: &Node, key: &str, default: f64, place: Place<'_>) -> f64 {
        node.number(key, default).unwrap_or_else(|cause| {
            self.builder.warnings.add(place(format!("{cause}, and is ignored")));
            default
        })
    }

    fn color_of(&mut self, node: &Node, key: &str, place: Place<'_>) -> Option<Color> {
        let text = node.get(key).filter(|text| !text.is_empty())?;
        let color = properties::color(text);
        if color.is_none() {
            let cause = format!("{key} must be \"#rrggbb\" or \"#aarrggbb\", not {}, and is ignored", quoted(text));
            self.builder.warnings.add(place(cause));
        }
        color
    }

    fn properties_of(&mut self, owner: &Node, place: Place<'_>) -> Properties {
        properties::read(owner, &mut |cause| self.builder.warnings.add(place(cause)))
    }

    /// The image of a tileset, a tile or an image layer in the file at `path`.
    fn picture_of(&mut self, owner: &Node, path: &Path, place: Place<'_>) -> Result<Picture> {
        let (source, key) = match owner.child("image") {
            Some(image) if image.child("data").is_some() => {
                self.builder.warnings.add_damage(place("its image is embedded; save it as a file".into()));
                return Ok(Picture::Lost);
            }
            Some(image) => (image.get("source"), image.get("trans")),
            None => (owner.get("image"), owner.get("transparentcolor")),
        };
        let Some(source) = source.filter(|source| !source.is_empty()) else { return Ok(Picture::None) };
        let key = key.and_then(|key| properties::color(&format!("#{}", key.trim_start_matches('#'))));
        let image = self.builder.image(beside(self.builder.files, path, source), key, place)?;
        Ok(image.map_or(Picture::Lost, Picture::Image))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Picture {
    #[default]
    None,
    /// There should be one, and its loss has had a warning.
    Lost,
    Image(Image),
}

impl Picture {
    fn image(self) -> Option<Image> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}
