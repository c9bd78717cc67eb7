//! Reads Tiled's `.world` files, which place several maps side by side.

use std::path::{Path, PathBuf};

use multiplane_core::Rect;
use regex_lite::RegexBuilder;

use super::{FileCache, MapFile, MapLocation, Node, moved, name_of};
use crate::{
    files::{beside, unreadable},
    map::{Builder, Level, MapOptions, property::bytes_of},
    problem::{Fault, FileFault, Problem, Result, quoted},
};

const MAP_LIMIT: usize = 65_536;
const PATTERN_LIMIT: usize = 256;
/// The maximum total bytes of map text that one load reads, since a small world can name one large map many times.
const TEXT_LIMIT: usize = 1 << 30;

#[derive(Debug)]
pub(in crate::map) struct World {
    path: PathBuf,
    maps: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    /// The map's path, as written in the world file.
    file_name: String,
    corner: [f64; 2],
    /// The map's size according to the world file, which can be missing or out of date.
    size: Option<[f64; 2]>,
}

impl World {
    /// Whether a parsed file is a world. Like Tiled, this accepts a file with maps or patterns even if its "type" is
    /// wrong.
    pub fn is(root: &Node) -> bool {
        root.name == "world" || (root.name != "map" && root.all(&["maps", "patterns"]).next().is_some())
    }

    pub fn open(builder: &mut Builder<'_>, path: &Path, root: &Node) -> Result<Self> {
        let in_list = |key: &'static str, index| move |cause| Problem::new(path, format!("in {key}[{index}]: {cause}"));
        if root.all(&["patterns"]).count() > PATTERN_LIMIT {
            return Err(Problem::new(path, format!("a world can have at most {PATTERN_LIMIT} patterns")));
        }
        let mut maps = Vec::new();
        for (index, node) in root.all(&["maps"]).enumerate() {
            maps.extend(builder.warnings.warn_if_damaged(Entry::listed(node), in_list("maps", index))?);
        }
        for (index, node) in root.all(&["patterns"]).enumerate() {
            let matched = Entry::matching(node, builder, path.parent().unwrap_or(Path::new("")));
            maps.extend(builder.warnings.warn_if_damaged(matched, in_list("patterns", index))?.unwrap_or_default());
            maps.truncate(MAP_LIMIT + 1);
        }
        match maps.len() {
            0 => Err(builder.warnings.first_damage.take().unwrap_or_else(|| Problem::new(path, "it has no maps"))),
            1..=MAP_LIMIT => Ok(Self { path: path.into(), maps }),
            _ => Err(Problem::new(path, format!("a world can have at most {MAP_LIMIT} maps"))),
        }
    }

    /// Lists the world's maps as levels. A map file is opened only if the world does not give the map's size. An
    /// unreadable map is listed with no size, and fails later when it is read.
    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        let mut measuring = FileCache::default();
        let mut text_bytes = 0;
        let level = |entry: &Entry| {
            let measured =
                || Some(self.open_map(entry, builder, &mut text_bytes).ok()?.measure(builder, &mut measuring));
            let rect = entry.size.map(|size| Rect::new([0.0; 2], size)).or_else(measured).unwrap_or_default();
            entry.level(builder.rect_on_stage(moved(rect, entry.corner)))
        };
        self.maps.iter().map(level).collect()
    }

    /// Reads the map with this index, or all the maps if `index` is `None`.
    pub fn build(&self, builder: &mut Builder<'_>, index: Option<usize>, options: MapOptions) -> Result<()> {
        let place = &|cause| Problem::new(&self.path, cause);
        let is_alone = index.is_some() && self.maps.len() > 1;
        let mut cache = FileCache::default();
        let mut measuring = FileCache::default();
        let mut text_bytes = 0;
        let mut all = None::<Rect>;
        for entry in index.map_or(&self.maps[..], |index| &self.maps[index..=index]) {
            let opened = self.open_map(entry, builder, &mut text_bytes);
            let Some(map) = builder.warnings.warn_if_damaged(opened, place)? else { continue };
            let noted = entry.size.filter(|_| map.infinite).map(|size| Rect::new([0.0; 2], size));
            let rect = moved(noted.unwrap_or_else(|| map.measure(builder, &mut measuring)), entry.corner);
            if is_alone && entry.size.is_some_and(|size| (0..2).any(|axis| rect.size()[axis] > size[axis] + 1.0)) {
                let name = quoted(&entry.file_name);
                builder.warnings.add(place(format!(
                    "{name} is larger than this file says, so its room is cut short; save the world again"
                )));
            }
            let room = if self.maps.len() > 1 { rect } else { Rect::EVERYTHING };
            let location = MapLocation { corner: entry.corner, room };
            builder.level.clone_from(&entry.file_name);
            let Level { properties, details, .. } = map.add(builder, &mut cache, location, options)?;
            builder.count_details(bytes_of(&properties) + details.bytes()).map_err(place)?;
            let level = entry.level(builder.rect_on_stage(rect));
            builder.map.levels.push(Level { properties, details, ..level });
            all = Some(all.map_or(rect, |all| all.union(&rect)));
        }
        builder.map.extent = all.unwrap_or_default();
        Ok(())
    }

    fn open_map(&self, entry: &Entry, builder: &mut Builder<'_>, text_bytes: &mut usize) -> Result<MapFile, Fault> {
        if *text_bytes > TEXT_LIMIT {
            return Err(Fault::Limit(format!("its maps have more than {} MiB of text", TEXT_LIMIT >> 20)));
        }
        let path = beside(builder.files, &self.path, &entry.file_name);
        let mut open = || {
            let text = builder.read(&path)?;
            *text_bytes += text.len();
            MapFile::new(Node::parse(&text)?, &path)
        };
        open().map_err(|fault: FileFault| fault.into_fault("map", &path))
    }
}

impl Entry {
    fn listed(node: &Node) -> Result<Self, String> {
        let file_name = node.get("fileName").filter(|name| !name.is_empty()).ok_or("fileName is missing")?.into();
        let size = Some(node.pair(["width", "height"], 0.0)?).filter(|size| size.iter().all(|&side| side > 0.0));
        Ok(Self { file_name, corner: node.pair(["x", "y"], 0.0)?, size })
    }

    /// Lists the maps in a folder whose file names match a pattern. The pattern's two groups are a map's column and
    /// row.
    fn matching(node: &Node, builder: &Builder<'_>, folder: &Path) -> Result<Vec<Self>, String> {
        let text = node.get("regexp").ok_or("regexp is missing")?;
        let pattern =
            RegexBuilder::new(text).size_limit(1 << 20).build().ok().filter(|found| found.captures_len() == 3);
        let pattern = pattern.ok_or_else(|| format!("{} is not a regular expression with two groups", quoted(text)))?;
        let step = node.pair(["multiplierX", "multiplierY"], 1.0)?;
        let offset = node.pair(["offsetX", "offsetY"], 0.0)?;
        let size = [node.number("mapWidth", step[0].abs())?, node.number("mapHeight", step[1].abs())?];
        let mut names = builder.files.list_folder(folder).map_err(|error| unreadable(&error))?;
        names.sort();
        let entry = |name: &PathBuf| {
            let groups = pattern.captures(name.to_str()?)?;
            let along = |axis: usize| {
                let index: i32 = groups.get(axis + 1)?.as_str().parse().ok()?;
                Some(f64::from(index) * step[axis] + offset[axis])
            };
            // A pattern that captures pixel positions has a step of 1, which says nothing about the size of the maps.
            let size = Some(size).filter(|size| size.iter().all(|&side| side > 1.0));
            Some(Self { file_name: name.to_str()?.into(), corner: [along(0)?, along(1)?], size })
        };
        let maps: Vec<Self> = names.iter().filter_map(entry).collect();
        if maps.is_empty() { Err(format!("no file beside it matches {}", quoted(text))) } else { Ok(maps) }
    }

    fn level(&self, rect: Rect) -> Level {
        let name = name_of(Path::new(&self.file_name.replace('\\', "/")));
        Level { name, id: self.file_name.clone(), rect, ..Level::default() }
    }
}
