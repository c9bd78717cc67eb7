use multiplane_core::{systems::Mistake, *};

use crate::rig::*;

struct Body;

#[test]
fn an_entity_with_another_transform_is_reported_once_with_the_type_that_it_lacks() {
    let (mut rig, mut finder) = (Rig::new([400, 300]), MistakeFinder::default());
    rig.sprite([0.0; 2], tagged(1, 8.0));
    let (drawn, followed) = (rig.world.spawn((Body, tagged(2, 8.0))), rig.world.spawn((Body,)));
    rig.world.spawn((Body,));
    rig.world.insert_one(rig.camera, Target(followed)).unwrap();
    rig.step(0.0);
    let found = finder.check::<Transform>(&rig.world, &rig.stage);
    assert_eq!(found.iter().map(Mistake::entity).collect::<Vec<_>>(), [followed, drawn]);
    assert!(found[0].to_string().contains("Transform"), "{}", found[0]);
    assert_eq!(finder.check::<Transform>(&rig.world, &rig.stage), []);
}

#[test]
fn any_edit_of_a_still_sprite_is_reported_unless_it_is_touched() {
    let edits: [fn(&mut Transform, &mut Sprite); 4] = [
        |at, _| at.position[1] += 0.5,
        |at, _| at.scale[0] = -1.0,
        |_, sprite| sprite.color.g = 1,
        |_, sprite| sprite.visible = false,
    ];
    for (edit, touches) in edits.into_iter().flat_map(|edit| [(edit, false), (edit, true)]) {
        let (mut rig, mut finder) = (Rig::new([400, 300]), MistakeFinder::default());
        let rock = rig.world.spawn_batch([(Transform::default(), tagged(1, 8.0), Still); 3000]).last().unwrap();
        rig.step(0.0);
        let (at, sprite) = rig.world.query_one_mut::<(&mut Transform, &mut Sprite)>(rock).unwrap();
        edit(at, sprite);
        if touches {
            rig.stage.touch(rock);
        }
        let mut found = Vec::new();
        for _ in 0..8 {
            found.extend(finder.check::<Transform>(&rig.world, &rig.stage).iter().map(Mistake::entity));
            rig.step(0.0);
        }
        assert_eq!(found, if touches { vec![] } else { vec![rock] });
    }
}

fn all_found(rig: &Rig) -> Vec<Mistake> {
    let mut finder = MistakeFinder::default();
    (0..8).flat_map(|_| finder.check::<Transform>(&rig.world, &rig.stage)).collect()
}

#[test]
fn mistakes_are_found_among_thousands_of_entities() {
    let mut rig = Rig::new([400, 300]);
    let [parent, gone] = [(); 2].map(|()| rig.world.spawn((Transform::default(),)));
    rig.world.spawn_batch([(Transform::default(), Parent::new(parent)); 3000]).for_each(drop);
    let orphan = rig.world.spawn((Transform::default(), Parent::new(gone)));
    rig.world.despawn(gone).unwrap();
    assert!(matches!(all_found(&rig)[..], [Mistake::LostParent { entity, .. }] if entity == orphan));
    rig.world.spawn_batch([(tagged(1, 8.0),); 3000]).for_each(drop);
    assert_eq!(all_found(&rig).len(), 3001);
}

#[test]
fn a_child_that_is_left_in_the_world_by_its_hud_parent_is_reported() {
    let mut rig = Rig::new([400, 300]);
    let hud = rig.stage.layers.add(Layer::new("hud").with_screen_anchor([0.0; 2])).unwrap();
    let button = rig.world.spawn((Transform::default(), tagged(1, 8.0).with_layer(hud)));
    rig.world.spawn((Transform::default(), tagged(2, 8.0).with_layer(hud), Parent::new(button)));
    let icon = rig.world.spawn((Transform::default(), tagged(3, 8.0), Parent::new(button)));
    assert!(matches!(all_found(&rig)[..], [Mistake::StrayChild { entity, .. }] if entity == icon));
}
