//! Opens a Tiled map, a Tiled world or an LDtk project, and passes it to the reader for its format.

use std::path::{Path, PathBuf};

use multiplane_core::Stage;

use super::{Builder, Draft, Level, MapData, MapOptions, tiled};
use crate::{Files, Problem, images::Images, problem::Result, sniff};

/// A parsed top-level map file. The files that the top-level file refers to are read when a level needs them.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a load has only one source")]
pub(super) enum Source {
    Map(tiled::MapFile),
    World(tiled::World),
    #[cfg(feature = "ldtk")]
    Project(super::ldtk::Project),
}

impl Source {
    pub fn open(builder: &mut Builder<'_>, path: &Path) -> Result<Self> {
        let text = builder.read(path).map_err(|cause| Problem::new(path, cause))?;
        if sniff::is_ldtk(&text) {
            #[cfg(feature = "ldtk")]
            return super::ldtk::Project::open(builder, path, &text).map(Self::Project);
            #[cfg(not(feature = "ldtk"))]
            return Err(Problem::new(path, "reading an LDtk project needs multiplane-formats' feature `ldtk`"));
        }
        let root = tiled::Node::parse(&text).map_err(|fault| fault.into_problem(path))?;
        if tiled::World::is(&root) {
            tiled::World::open(builder, path, &root).map(Self::World)
        } else {
            tiled::MapFile::new(root, path).map(Self::Map).map_err(|fault| fault.into_problem(path))
        }
    }

    /// Lists the file's levels, with the data that is known before the levels themselves are read.
    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        match self {
            Self::Map(map) => vec![map.level(builder)],
            Self::World(world) => world.levels(builder),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.levels(builder),
        }
    }

    /// Reads the level with this index, or all the levels if `level` is `None`.
    pub fn build(&self, builder: &mut Builder<'_>, level: Option<usize>, options: MapOptions) -> Result<()> {
        builder.has_shadows = options.shadows;
        match self {
            Self::Map(map) => map.build(builder, options),
            Self::World(world) => world.build(builder, level, options),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.build(builder, level),
        }
    }
}

fn build_whole(builder: &mut Builder<'_>, path: &Path, options: MapOptions) -> Result<()> {
    Source::open(builder, path)?.build(builder, None, options)
}

/// Reads all the levels of a file into a draft, which is not on a stage yet.
pub(crate) fn read_draft(path: &Path, files: &dyn Files, options: MapOptions, y_up: bool) -> Result<Draft> {
    let mut builder = Builder::new(path, files, Images::default(), y_up);
    build_whole(&mut builder, path, options)?;
    builder.finish()
}

/// Reads a Tiled map or world, or an LDtk project, into plain data for any ECS or none. With hecs, `load_map` also
/// spawns the map.
///
/// The map's layers and images are added to the stage, which is unchanged after an error. A damaged part of the map is
/// left out, and reported in [`MapOf::warnings`](crate::MapOf::warnings). One pixel of the map is one world unit.
///
/// ```
/// use multiplane_core::Stage;
/// use multiplane_formats::{MapOptions, read_map};
///
/// let text = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
///     <objectgroup><object id="1" name="start" x="40" y="96"><point/></object></objectgroup></map>"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let map = read_map("level.tmx", &files, MapOptions::default(), &mut Stage::new([1280, 720]))?;
///
/// let (start, _) = map.objects().find(|(_, object)| object.name == "start").unwrap();
/// assert_eq!(start.transform.position, [40.0, 96.0]);
/// assert_eq!(map.camera_bounds().rect().max, [144.0, 144.0]);
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
///
/// # What is supported
///
/// | | Tiled (XML and JSON) | LDtk |
/// |---|---|---|
/// | Grids | Orthogonal, isometric, staggered, hexagonal; finite and infinite; every render order; `.world` files, with patterns | All world layouts; several worlds, one below another; external levels |
/// | Tiles | CSV, XML, base64, gzip, zlib, zstd; flips and rotations; animation | Tile, auto and IntGrid layers; stacked, offset, flipped and translucent tiles; tile pivots |
/// | Tilesets | Inline or external; margin, spacing, offset, colour key, oversized tiles, collections, sub-rectangles, render size, fill mode, object alignment; embedded images; collision shapes | Image or Aseprite files; partial tiles at the edges |
/// | Layers | Groups; image layers with repeat; offset, opacity, tint, visibility, parallax; add, multiply and screen | Offset, opacity, visibility, parallax with and without scaling; level backgrounds |
/// | Objects | Every shape, text, tile objects, templates, properties of every type | Entities with their fields, and their tiles in every mode |
///
/// - A map's images are drawn as they are stored, whatever rotation or gamma their metadata asks for.
/// - A Tiled image layer's `x` and `y` count only in XML with no `offsetx`, as in the editor.
/// - LDtk tiles are cut off at their level's edge, and entities are not. The editor's own icons are not drawn.
/// - A tile map holds one tile in each cell, so an LDtk layer with stacked tiles becomes several tile maps.
/// - An object with no name and no class is marked as still scenery, which costs nothing while it is out of view.
///
/// An Aseprite image shows its first frame, flattened as Aseprite exports it. RGBA, greyscale and indexed colour, all
/// 19 blend modes, opacity, z-index and tilemaps are read. Hidden layers and reference layers are left out. The
/// transparent index is a colour on the background layer. A group's own opacity and blend mode apply if the file
/// composes its groups.
///
/// # Parallax
///
/// In Tiled, with the camera at C, a point P is seen at `P + offsets + (1 - f)(C - origin)`, where f is the product of
/// the parallax factors of the layer and its groups. That is the formula of Tiled's manual, and of Tiled up to 1.10.
/// Tiled 1.11 and later add the origin instead. The map's `tiledversion` chooses the formula, unless [`MapOptions`]
/// does.
///
/// In LDtk, parallax is measured within each level. In a project of several levels, a parallax layer shows only while
/// the camera's centre is in that layer's level.
///
/// # Bounds, zones and shadows
///
/// A map's camera bounds are its objects named `camera_bounds`. Several such objects are rooms, each the box around its
/// object. If there is no such object, or its polygon crosses itself, the bounds are the levels as rooms, or the map's
/// edge.
///
/// An invalid `camera_zone` stops a scene from loading, while a map that is loaded alone leaves the zone out with a
/// warning. The outline that casts a map's shadows is computed once, at loading.
///
/// # Damage
///
/// Each fault adds one warning, with its place. After 100 warnings, faults are only counted.
///
/// | Damaged or missing | What is lost |
/// |---|---|
/// | A tile id, an LDtk tile or an IntGrid value | That cell or tile. All such faults of a layer share one warning. |
/// | A frame of an animation | The frame's picture. The frame is blank and keeps its time. |
/// | An image or a tileset | Its tiles. An object that shows one of them stays, as a rectangle. |
/// | A template | The objects that use the template |
/// | A property or field; a Tiled layer's offset, parallax, opacity or tint | That value |
/// | An object, a collision shape, a chunk, a layer's tile data; an LDtk layer or level with a value of the wrong type | That part |
/// | An LDtk level's own file | The level's layers |
/// | An entry of a Tiled world, or its map | That map |
///
/// # Errors
///
/// Loading fails if the map's own file is not valid XML or JSON, if the map exceeds a limit of `docs/limits.md`, or if
/// damage leaves no tile, picture or object at all.
pub fn read_map(path: impl AsRef<Path>, files: &dyn Files, options: MapOptions, stage: &mut Stage) -> Result<MapData> {
    Ok(read_draft(path.as_ref(), files, options, stage.y_up)?.install(stage)?.0)
}

/// Lists the files that a map needs, for a host that has to fetch files before loading.
///
/// A file can name other files, so the list is complete only when `files` has every listed file. Fetch the new files
/// and call again until no file is new. Images are listed but not read. Errors are left for the load to report.
///
/// ```
/// use std::{io, path::Path};
///
/// let text = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><tileset source="../ground.tsx"/></map>"#;
/// let fetched = |path: &Path| if path.ends_with("a.tmx") { Ok(text.into()) } else { Err(io::ErrorKind::NotFound.into()) };
/// assert_eq!(multiplane_formats::needed_files("maps/a.tmx", &fetched), ["maps/a.tmx", "ground.tsx"].map(Path::new));
/// ```
pub fn needed_files(path: impl AsRef<Path>, files: &dyn Files) -> Vec<PathBuf> {
    let mut builder = Builder::new(path.as_ref(), files, Images::unread(), false);
    let _ = build_whole(&mut builder, path.as_ref(), MapOptions::default());
    builder.map.files
}
