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

/// The maximum number of levels that are read on background threads at once.
const JOB_LIMIT: usize = 2;

/// Keeps the levels near a camera loaded. `M` is the type of a loaded level: [`MapData`] for any ECS or none, or `Map`
/// with hecs.
///
/// Levels are read and decoded on background threads as the camera comes near, so a frame only has to add them to the
/// stage. If a level is in view and not ready, the update blocks until it is, so the picture never has a hole. On a
/// platform without threads, a level is read in the first update that needs the level.
///
/// Levels share their images, and share layers that have the same name and settings.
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
    /// The distance from a view at which a level starts to load. A level is unloaded at twice this distance. The
    /// default is 256 world units.
    pub margin: f64,
    /// Only levels of this [`depth`](crate::Level::depth) are loaded. The default is 0.
    pub depth: i64,
    levels: Arc<LevelSet>,
    files: SharedFiles,
    loaded: BTreeMap<usize, M>,
    jobs: BTreeMap<usize, Job>,
    /// The levels that failed to load. A failed level is not retried until it has been out of range.
    failed: BTreeSet<usize>,
    /// The ids of the levels that had a damaged part when they were last read.
    damaged: BTreeSet<String>,
    store: Store,
    seen_files: BTreeSet<PathBuf>,
}

/// A change that a [`Streamer`] reports. Each variant holds the level's index in the [`LevelSet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LevelEvent {
    /// The level has been loaded. [`Streamer::map`] now returns the level, with its warnings.
    Loaded(usize),
    /// The level has been unloaded.
    Unloaded(usize),
    /// The level could not be read. The streamer carries on with the other levels.
    Failed(usize, Problem),
}

/// The world that a streamer's levels go into, with the functions that add a level to the world and remove one.
pub(crate) struct Host<W, M> {
    pub world: W,
    pub add: fn(MapData, &mut W) -> M,
    pub remove: fn(M, &mut W),
}

/// The host for plain data, with no ECS world: loaded levels stay as [`MapData`].
const NO_HOST: Host<(), MapData> = Host { world: (), add: |map, ()| map, remove: |_, ()| {} };

impl Streamer<MapData> {
    /// Loads the levels near these views, and unloads distant levels. Call this method every frame, after the cameras
    /// have moved.
    pub fn update(&mut self, views: &[Rect], stage: &mut Stage) -> Vec<LevelEvent> {
        self.update_in(NO_HOST, views, stage)
    }

    /// Reads all the files again, for live reloading. After an error, the loaded levels are unchanged. New damage in a
    /// loaded level that had no damage before counts as an error.
    ///
    /// Every loaded level is unloaded, and then loaded again under its new index if the file still has that level.
    pub fn reload(&mut self, stage: &mut Stage) -> Result<Vec<LevelEvent>> {
        self.reload_in(NO_HOST, stage)
    }

    /// Removes the layers and images of all the loaded levels from the stage.
    pub fn unload(mut self, stage: &mut Stage) {
        self.clear(&mut { NO_HOST }, stage);
    }
}

impl<M> Streamer<M> {
    /// Makes a streamer for a set of levels. No level is loaded until the first update.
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

    /// The set of all the levels, loaded or not.
    pub fn level_set(&self) -> &LevelSet {
        &self.levels
    }

    /// The loaded levels, each with its index.
    pub fn maps(&self) -> impl Iterator<Item = (usize, &M)> {
        self.loaded.iter().map(|(&level, map)| (level, map))
    }

    /// The level with this index, if the level is loaded. With hecs, entities that you push onto the level's `entities`
    /// are despawned with the level.
    pub fn map(&mut self, level: usize) -> Option<&mut M> {
        self.loaded.get_mut(&level)
    }

    /// Every file that the streamer has read or looked for so far. Watch these files for live reloading.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.seen_files.iter().map(PathBuf::as_path)
    }

    pub(crate) fn update_in<W>(&mut self, mut host: Host<W, M>, views: &[Rect], stage: &mut Stage) -> Vec<LevelEvent> {
        let levels = self.levels.clone();
        let depth = self.depth;
        let wrap = stage.wrap;
        let margin = self.margin.max(0.0);
        let distance = |level: usize| {
            let level = &levels.levels()[level];
            let gaps = views.iter().map(|view| gap(view, &level.rect, wrap));
            if level.depth == depth { gaps.fold(f64::NAN, f64::min) } else { f64::NAN }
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
            events.push(self.add_level(&mut host, level, job.wait(), stage));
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
            events.push(self.add_level(&mut host, level, draft, stage));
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
        // New damage cancels the reload. Otherwise a half-saved tileset would remove the ground under the player.
        let mut were_whole = drafts.iter().filter(|(level, _)| !self.damaged.contains(&levels.levels()[*level].id));
        if let Some(damage) = were_whole.find_map(|(_, draft)| draft.damage.clone()) {
            self.seen_files.extend(drafts.into_iter().flat_map(|(_, draft)| draft.map.files));
            return Err(damage);
        }

        let mut events: Vec<_> = self.loaded.keys().copied().map(LevelEvent::Unloaded).collect();
        self.clear(&mut host, stage);
        self.levels = Arc::new(levels);
        events.extend(drafts.into_iter().map(|(level, draft)| self.add_level(&mut host, level, Ok(draft), stage)));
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

    fn add_level<W>(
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
                // Watch the failed level's files too, so that saving a corrected file causes a reload.
                self.seen_files.extend(self.levels.needed_files(level, &*self.files));
                self.failed.insert(level);
                LevelEvent::Failed(level, problem)
            }
        }
    }
}

/// The gap between a view and a level, on the axis where the gap is larger. The result is 0 or less if the rectangles
/// touch, and NaN if the view has a NaN.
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
        f.debug_struct("Streamer")
            .field("file", &self.levels.file())
            .field("loaded", &self.loaded.keys())
            .finish_non_exhaustive()
    }
}
