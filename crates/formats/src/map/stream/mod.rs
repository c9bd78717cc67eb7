//! Loads the levels near a camera, and unloads the rest.

mod job;
mod store;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_core::{Rect, Stage, WorldWrap};

use self::{
    job::{Job, SharedFiles},
    store::Store,
};
use super::{Draft, LevelSet, MapData};
use crate::{Files, Problem, images::Images, problem::Result};

/// The most levels that are read ahead at a time.
const JOB_LIMIT: usize = 2;

/// Keeps the levels near a camera loaded. `M` is what a loaded level is: [`MapData`] for any ECS or none, or with hecs
/// a `Map`.
///
/// Levels are read and decoded on other threads as they come near, so a frame only has to put them on the stage. One
/// that is in view and not ready is waited for, so the picture never has a hole. Where there are no threads, a level is
/// read in the call that first wants it.
///
/// Levels share their images, and their layers that have the same name and settings.
///
/// ```
/// use multiplane_core::{Rect, Stage};
/// use multiplane_formats::*;
///
/// let text = r#"{"jsonVersion": "1.5.3", "levels": [{"pxWid": 900, "pxHei": 180}, {"worldX": 900, "pxWid": 900, "pxHei": 180}]}"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let mut stage = Stage::new([1280, 720]);
/// let mut streamer = Streamer::<MapData>::new(LevelSet::open("road.ldtk", &files, MapOptions::default(), &stage)?, files);
///
/// // Every frame, with the `visible()` of each camera's view:
/// let view = |x: f64| [Rect::centered([x, 90.0], [320.0, 180.0])];
/// assert_eq!(streamer.update(&view(160.0), &mut stage), [LevelEvent::Loaded(0)]);
/// assert_eq!(streamer.update(&view(1640.0), &mut stage), [LevelEvent::Unloaded(0), LevelEvent::Loaded(1)]);
/// # Ok::<(), Problem>(())
/// ```
pub struct Streamer<M = MapData> {
    /// A level starts to load this far from a view, and is unloaded twice as far away. The default is 256 world units.
    pub margin: f64,
    /// Only levels of this [`depth`](crate::Level::depth) are loaded. The default is 0.
    pub depth: i64,
    levels: Arc<LevelSet>,
    files: SharedFiles,
    loaded: BTreeMap<usize, M>,
    jobs: BTreeMap<usize, Job>,
    /// They are not tried again until they have been out of range.
    failed: BTreeSet<usize>,
    /// The ids of the levels that lacked a part when they were last read.
    damaged: BTreeSet<String>,
    store: Store,
    seen_files: BTreeSet<PathBuf>,
}

/// What has happened to the level with this index in its [`LevelSet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LevelEvent {
    /// [`Streamer::map`] now has it, with its warnings.
    Loaded(usize),
    /// It is gone.
    Unloaded(usize),
    /// It could not be read, and the world goes on without it.
    Failed(usize, Problem),
}

/// The world that a streamer's levels go into, with the functions that add a level to the world and remove one.
pub(crate) struct Host<W, M> {
    pub world: W,
    pub add: fn(MapData, &mut W) -> M,
    pub remove: fn(M, &mut W),
}

/// With no world, the levels stay as they were read.
const NO_HOST: Host<(), MapData> = Host { world: (), add: |map, ()| map, remove: |_, ()| {} };

impl Streamer<MapData> {
    /// Loads and unloads levels for these views of the world. Call it every frame, after the cameras have moved.
    pub fn update(&mut self, views: &[Rect], stage: &mut Stage) -> Vec<LevelEvent> {
        self.update_in(NO_HOST, views, stage)
    }

    /// Reads all the files again, for live reloading. After an error, the levels are as they were. Damage to a loaded
    /// level that was whole counts as an error.
    ///
    /// Each loaded level is unloaded, and then loaded under its new index if it is still there.
    pub fn reload(&mut self, stage: &mut Stage) -> Result<Vec<LevelEvent>> {
        self.reload_in(NO_HOST, stage)
    }

    /// Takes all its layers and images off the stage.
    pub fn unload(mut self, stage: &mut Stage) {
        self.clear(&mut { NO_HOST }, stage);
    }
}

impl<M> Streamer<M> {
    /// Nothing is loaded until the first update.
    pub fn new(levels: LevelSet, files: impl Files + Send + Sync + 'static) -> Self {
        Self {
            margin: 256.0,
            depth: 0,
            seen_files: [levels.file().into()].into(),
            levels: Arc::new(levels),
            files: Arc::new(files),
            loaded: BTreeMap::new(),
            jobs: BTreeMap::new(),
            failed: BTreeSet::new(),
            damaged: BTreeSet::new(),
            store: Store::default(),
        }
    }

    /// All the levels, loaded or not.
    pub fn level_set(&self) -> &LevelSet {
        &self.levels
    }

    /// The loaded levels, each with its index.
    pub fn maps(&self) -> impl Iterator<Item = (usize, &M)> {
        self.loaded.iter().map(|(&level, map)| (level, map))
    }

    /// The level with this index, if it is loaded. With hecs, what you add to its `entities` is unloaded with it.
    pub fn map(&mut self, level: usize) -> Option<&mut M> {
        self.loaded.get_mut(&level)
    }

    /// Every file that it has named so far. Watch these for live reloading.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.seen_files.iter().map(PathBuf::as_path)
    }

    pub(crate) fn update_in<W>(&mut self, mut host: Host<W, M>, views: &[Rect], stage: &mut Stage) -> Vec<LevelEvent> {
        let (levels, depth, wrap, margin) = (self.levels.clone(), self.depth, stage.wrap, self.margin.max(0.0));
        let distance = |level: usize| {
            let level = &levels.levels()[level];
            views
                .iter()
                .filter(|_| level.depth == depth)
                .map(|view| gap(view, &level.rect, wrap))
                .fold(f64::NAN, f64::min)
        };
        let is_in_range = |level: usize| distance(level) <= 2.0 * margin;

        let mut events = Vec::new();
        self.failed.retain(|&level| is_in_range(level));
        for (level, map) in self.loaded.extract_if(.., |&level, _| !is_in_range(level)) {
            (host.remove)(map, &mut host.world);
            self.store.release(level);
            events.push(LevelEvent::Unloaded(level));
        }
        let due: Vec<_> = self.jobs.extract_if(.., |&level, job| job.is_finished() || distance(level) <= 0.0).collect();
        let any_job_ended = !due.is_empty();
        for (level, job) in due.into_iter().filter(|&(level, _)| is_in_range(level)) {
            events.push(self.arrive(&mut host, level, job.wait(), stage));
        }

        let is_new = |level: &usize| {
            !self.loaded.contains_key(level) && !self.jobs.contains_key(level) && !self.failed.contains(level)
        };
        let near = (0..levels.levels().len()).filter(|&level| distance(level) <= margin);
        let mut wanted: Vec<usize> = near.filter(is_new).collect();
        wanted.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        for level in wanted {
            if distance(level) > 0.0 {
                if self.jobs.len() == JOB_LIMIT {
                    break;
                }
                if let Some(job) = Job::start(&levels, level, &self.files, self.store.table()) {
                    self.jobs.insert(level, job);
                    continue;
                }
            }
            let draft = levels.draft(level, &*self.files, Images::among(self.store.table()));
            events.push(self.arrive(&mut host, level, draft, stage));
        }
        if any_job_ended || !events.is_empty() {
            self.store.sweep(self.jobs.values().flat_map(|job| &job.borrowed), stage);
        }
        events
    }

    pub(crate) fn reload_in<W>(&mut self, mut host: Host<W, M>, stage: &mut Stage) -> Result<Vec<LevelEvent>> {
        let levels = self.levels.reopen(&*self.files, stage)?;
        let new_index =
            |&old: &usize| levels.levels().iter().position(|level| level.id == self.levels.levels()[old].id);
        let kept: BTreeSet<usize> = self.loaded.keys().filter_map(new_index).collect();
        let drafts = kept.into_iter().map(|level| Ok((level, levels.draft(level, &*self.files, Images::default())?)));
        let drafts = drafts.collect::<Result<Vec<_>>>()?;
        // A tileset that is half saved would otherwise take the ground from under the hero.
        let mut were_whole = drafts.iter().filter(|(level, _)| !self.damaged.contains(&levels.levels()[*level].id));
        if let Some(damage) = were_whole.find_map(|(_, draft)| draft.damage.clone()) {
            self.seen_files.extend(drafts.into_iter().flat_map(|(_, draft)| draft.map.files));
            return Err(damage);
        }

        let mut events: Vec<_> = self.loaded.keys().copied().map(LevelEvent::Unloaded).collect();
        self.clear(&mut host, stage);
        self.levels = Arc::new(levels);
        events.extend(drafts.into_iter().map(|(level, draft)| self.arrive(&mut host, level, Ok(draft), stage)));
        Ok(events)
    }

    pub(crate) fn clear<W>(&mut self, host: &mut Host<W, M>, stage: &mut Stage) {
        self.jobs.clear();
        self.failed.clear();
        while let Some((level, map)) = self.loaded.pop_first() {
            (host.remove)(map, &mut host.world);
            self.store.release(level);
        }
        self.store.sweep([].iter(), stage);
    }

    fn arrive<W>(
        &mut self,
        host: &mut Host<W, M>,
        level: usize,
        draft: Result<Draft>,
        stage: &mut Stage,
    ) -> LevelEvent {
        let id = &self.levels.levels()[level].id;
        self.damaged.remove(id);
        self.damaged.extend(draft.iter().filter(|draft| draft.damage.is_some()).map(|_| id.clone()));
        match draft.and_then(|draft| self.store.install(level, draft, stage)) {
            Ok(map) => {
                self.seen_files.extend(map.files.iter().cloned());
                self.loaded.insert(level, (host.add)(map, &mut host.world));
                LevelEvent::Loaded(level)
            }
            Err(problem) => {
                // Saving the mended file must cause a reload.
                self.seen_files.extend(self.levels.needed_files(level, &*self.files));
                self.failed.insert(level);
                LevelEvent::Failed(level, problem)
            }
        }
    }
}

/// How far apart they are on the axis where that is farther. It is not above 0 if they touch, and NaN for a view of NaN.
fn gap(view: &Rect, level: &Rect, wrap: WorldWrap) -> f64 {
    let between = wrap.shortest(view.center(), level.center());
    let [x, y] = [0, 1].map(|axis| match view.size()[axis] {
        f64::INFINITY => (view.min[axis] - level.max[axis]).max(level.min[axis] - view.max[axis]),
        side => between[axis].abs() - (side + level.size()[axis]) / 2.0,
    });
    if x.is_nan() || y.is_nan() { f64::NAN } else { x.max(y) }
}

impl<M> fmt::Debug for Streamer<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, loaded) = (self.levels.file(), self.loaded.keys());
        f.debug_struct("Streamer").field("file", &file).field("loaded", &loaded).finish_non_exhaustive()
    }
}
