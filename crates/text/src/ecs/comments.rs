use multiplane_core::{
    CommentDisplay, PlacedComment, Stage,
    hecs::{Entity, World},
    systems::OnDisplay,
};

use crate::{CommentState, Typesetter};

pub(super) fn update(typesetter: &mut Typesetter, world: &mut World, stage: &mut Stage) {
    let mut changed = Vec::new();
    let displays = world.view::<&CommentDisplay>();
    for (entity, placed, on, state) in &mut world.query::<(Entity, &PlacedComment, &OnDisplay, Option<&CommentState>)>()
    {
        if state.is_some_and(|state| typesetter.is_comment_current(placed, state, stage)) {
            continue;
        }
        if let Some(display) = displays.get(on.0)
            && display.visible
        {
            let mut state = CommentState::default();
            typesetter.update_comment(placed, &display.settings, &mut state, stage);
            changed.push((entity, state));
        }
    }
    drop(displays);
    for (entity, state) in changed {
        if let Some(mosaic) = state.mosaic().cloned() {
            let _ = world.insert(entity, (mosaic, state));
        }
    }
}
