//! `.world` files, which lay maps side by side.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use multiplane_core::Rect;
use regex_lite::RegexBuilder;

use super::{FileCache, MapFile, MapLocation, Summary, moved, name_of, node::Node};
use crate::{
    files::{beside, unreadable},
    map::{Builder, Level, MapOptions, property::bytes_of},
    problem::{Fault, FileFault, Problem, Result, quoted},
};

const MAP_LIMIT: usize = 65_536;
const PATTERN_LIMIT: usize = 256;
/// A small world can name one large map many times.
const TEXT_LIMIT: usize = 1 << 30;

#[derive(Debug)]
pub(in crate::map) struct World {
    path: PathBuf,
    maps: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    /// As the world gives it.
    file_name: String,
    corner: [f64; 2],
    /// The world's note of it, which can be missing or out of date.
    size: Option<[f64; 2]>,
}

impl World {
    /// Tiled reads a world whatever its "type" says.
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

    pub fn level_count(&self) -> usize {
        self.maps.len()
    }

    /// A map is opened only if the world does not give its size. One that cannot be has none, and fails when it is read.
    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        let (mut measuring, mut text_bytes) = (FileCache::default(), 0);
        let level = |entry: &Entry| {
            let measured =
                || Some(self.open_map(entry, builder, &mut text_bytes).ok()?.measure(builder, &mut measuring));
            let rect = entry.size.map(|size| Rect::new([0.0; 2], size)).or_else(measured).unwrap_or_default();
            entry.level(builder.rect_on_stage(moved(rect, entry.corner)))
        };
        self.maps.iter().map(level).collect()
    }

    pub fn build(&self, builder: &mut Builder<'_>, levels: Range<usize>, options: MapOptions) -> Result<()> {
        let place = &|cause| Problem::new(&self.path, cause);
        let (mut shared, mut text_bytes, mut all) = (FileCache::default(), 0, None::<Rect>);
        let (mut measuring, is_alone) = (FileCache::default(), levels.len() == 1 && self.maps.len() > 1);
        for entry in &self.maps[levels] {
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
            let site =
                MapLocation { corner: entry.corner, room: if self.maps.len() > 1 { rect } else { Rect::EVERYTHING } };
            builder.level.clone_from(&entry.file_name);
            let Summary { custom, .. } = map.add(builder, &mut shared, site, options)?;
            builder.count_details(bytes_of(&custom.properties) + custom.details.bytes()).map_err(place)?;
            let level = entry.level(builder.rect_on_stage(rect));
            builder.map.levels.push(Level { properties: custom.properties, details: custom.details, ..level });
            all = Some(all.map_or(rect, |all| all.union(&rect)));
        }
        builder.map.extent = all.unwrap_or_default();
        Ok(())
    }

    fn open_map(
        &self,
        entry: &Entry,
        builder: &mut Builder<'_>,
        text_bytes: &mut usize,
    ) -> std::result::Result<MapFile, Fault> {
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
    fn listed(node: &Node) -> std::result::Result<Self, String> {
        let file_name = node.get("fileName").filter(|name| !name.is_empty()).ok_or("fileName is missing")?.into();
        let size = Some(node.pair(["width", "height"], 0.0)?).filter(|size| size.iter().all(|&side| side > 0.0));
        Ok(Self { file_name, corner: node.pair(["x", "y"], 0.0)?, size })
    }

    /// The files of a folder whose names match a pattern. Its two groups are a map's column and row.
    fn matching(node: &Node, builder: &Builder<'_>, folder: &Path) -> std::result::Result<Vec<Self>, String> {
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
            // A pattern in pixels has a step of 1, which says nothing about its maps' size.
            let size = Some(size).filter(|size| size.iter().all(|&side| side > 1.0));
            Some(Self { file_name: name.to_str()?.into(), corner: [along(0)?, along(1)?], size })
        };
        let maps: Vec<Self> = names.iter().filter_map(entry).collect();
        if maps.is_empty() { Err(format!("no file beside it matches {}", quoted(text))) } else { Ok(maps) }
    }

    fn level(&self, rect: Rect) -> Level {
        Level::new(name_of(Path::new(&self.file_name.replace('\\', "/"))), self.file_name.clone(), rect)
    }
}
