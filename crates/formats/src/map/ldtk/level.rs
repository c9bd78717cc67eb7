//! Positions LDtk levels in the world, and converts them to the public `Level` type.

use multiplane_core::Rect;

use super::{
    fields,
    model::{Neighbour, StoredLevel, Uid, World},
};
use crate::{
    map::{Builder, Level, Neighbor},
    problem::{Place, Warnings, quoted},
};

/// The vertical gap between the worlds of a project. LDtk shows one world at a time, so worlds have no positions.
const WORLD_GAP: f64 = 256.0;

/// Positions the levels of linear layouts end to end, and stacks each world below the previous world.
pub(super) fn lay_out(
    worlds: impl Iterator<Item = World>,
    warnings: &mut Warnings,
    place: Place<'_>,
) -> Vec<StoredLevel> {
    let mut all: Vec<StoredLevel> = Vec::new();
    for World { world_layout, levels } in worlds {
        levels.report("levels", warnings, place);
        let mut levels = levels.items;
        const KNOWN: [&str; 4] = ["Free", "GridVania", "LinearHorizontal", "LinearVertical"];
        if let Some(layout) = world_layout.as_deref().filter(|layout| !KNOWN.contains(layout)) {
            warnings.add(place(format!("the world layout {} is unknown, and is read as Free", quoted(layout))));
        }
        let mut along = 0.0;
        for level in &mut levels {
            match world_layout.as_deref() {
                Some("LinearHorizontal") => {
                    level.world_x = along;
                    level.world_y = 0.0;
                    along += level.px_wid;
                }
                Some("LinearVertical") => {
                    level.world_x = 0.0;
                    level.world_y = along;
                    along += level.px_hei;
                }
                _ => {}
            }
        }
        let top = levels.iter().map(|level| level.world_y).fold(f64::INFINITY, f64::min);
        let shift =
            all.iter().map(|level| level.rect().max[1]).reduce(f64::max).map_or(0.0, |bottom| bottom + WORLD_GAP - top);
        all.extend(levels.into_iter().map(|level| StoredLevel { world_y: level.world_y + shift, ..level }));
    }
    all
}

impl StoredLevel {
    pub fn rect(&self) -> Rect {
        Rect::new([self.world_x, self.world_y], [self.world_x + self.px_wid, self.world_y + self.px_hei])
    }

    pub fn id(&self) -> String {
        id_of(&self.iid, self.uid)
    }

    pub fn data(&self, builder: &mut Builder<'_>, place: Place<'_>) -> Level {
        self.neighbours.report("__neighbours", &mut builder.warnings, place);
        let custom = fields::read(&self.field_instances, None, &mut builder.warnings, place);
        Level {
            name: self.identifier.clone(),
            id: self.id(),
            rect: builder.rect_on_stage(self.rect()),
            properties: custom.properties,
            details: custom.details,
            depth: self.world_depth.0,
            neighbors: self.neighbours.iter().map(neighbor).collect(),
            ..Level::default()
        }
    }
}

/// A level's id: the iid, or the numeric uid in files from before LDtk 1.0, which have no iid.
fn id_of(iid: &str, uid: Uid) -> String {
    if iid.is_empty() { uid.0.to_string() } else { iid.into() }
}

fn neighbor(Neighbour { level_iid, level_uid, dir }: &Neighbour) -> Neighbor {
    let direction = [['w', 'e'], ['n', 's'], ['<', '>']]
        .map(|[less, more]| i8::from(dir.contains(more)) - i8::from(dir.contains(less)));
    Neighbor { level: id_of(level_iid, *level_uid), direction }
}
