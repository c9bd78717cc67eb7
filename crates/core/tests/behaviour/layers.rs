use multiplane_core::*;

use crate::rig::*;

#[test]
fn layers_stack_back_to_front_with_the_hosts_own_among_them() {
    let mut rig = Rig::new([100, 100]);
    rig.layer(Layer::new("sky"));
    rig.layer(Layer::new("hills"));
    rig.stage.layers.add_in_front_of(LayerId::ACTOR, Layer::new("grass")).unwrap();
    for (tag, name) in ["sky", "hills", "map", "actor", "grass", "effect", "tip", "debug"].iter().enumerate().rev() {
        rig.sprite([0.0; 2], tagged(tag as u8, 10.0).with_layer(rig.stage.layers.find(name).unwrap()));
    }
    assert_eq!(rig.order(), [0, 1, 2, 3, 4, 5, 6, 7]);
    let frame = rig.frame();
    assert_eq!(frame.draws_on(LayerId::ACTOR..LayerId::TIP).map(|(index, _)| index).collect::<Vec<_>>(), [3, 4, 5]);
}

#[test]
fn unknown_and_repeated_names_are_errors() {
    let mut layers = Layers::default();
    assert_eq!(layers.find("hils").unwrap_err().to_string(), "unknown layer \"hils\"");
    assert_eq!(layers.add(Layer::new("map")), Err(LayerError::Duplicate("map".into())));
}

#[test]
fn layers_sprites_and_cameras_can_each_be_hidden() {
    let mut rig = Rig::new([100, 100]);
    let sprites = [LayerId::MAP, LayerId::ACTOR, LayerId::EFFECT, LayerId::TIP];
    let sprites =
        sprites.map(|layer| rig.sprite([0.0; 2], tagged(layer.eq(&LayerId::TIP).into(), 10.0).with_layer(layer)));
    rig.stage.layers[LayerId::MAP].visible = false;
    rig.camera().hidden_layers.push(LayerId::ACTOR);
    rig.world.get::<&mut Sprite>(sprites[2]).unwrap().visible = false;
    assert_eq!(rig.order(), [1]);
    rig.camera().enabled = false;
    assert!(rig.order().is_empty());
}

#[test]
fn a_screen_layer_ignores_the_camera_and_follows_the_display_scale() {
    let mut rig = Rig::new([800, 600]);
    let hud = rig.layer(Layer::new("hud").with_screen_anchor([1.0, 0.0]));
    rig.sprite([-20.0, 20.0], tagged(1, 10.0).with_layer(hud));
    *rig.camera() = Camera::at([123.0, 456.0]).with_zoom(3.0).with_rotation(1.0);
    (rig.stage.y_up, rig.stage.scale_factor, rig.stage.wrap) = (true, 2.0, WorldWrap::new([50.0; 2]));
    assert_eq!(rig.rects(), [[750.0, 30.0, 770.0, 50.0]]);
}

#[test]
fn the_order_is_z_then_y_whichever_way_is_up() {
    for (y_up, want) in [(false, [4, 2, 3, 1, 5]), (true, [4, 1, 3, 2, 5])] {
        let mut rig = Rig::new([100, 100]);
        (rig.stage.y_up, rig.stage.layers[LayerId::ACTOR].y_sort) = (y_up, true);
        for (tag, y, z) in [(1, 9.0, 0.0), (2, -9.0, -0.0), (3, 0.0, 0.0), (4, 20.0, -1.5), (5, -20.0, 2.0)] {
            rig.sprite([0.0, y], tagged(tag, 10.0).with_z(z));
        }
        assert_eq!(rig.order(), want);
    }
}

#[test]
fn ties_survive_added_components_and_despawned_neighbours() {
    let mut rig = Rig::new([100, 100]);
    let sprites: Vec<_> = (0..6).map(|tag| rig.sprite([0.0; 2], tagged(tag, 10.0))).collect();
    rig.world.insert_one(sprites[0], "a new component").unwrap();
    rig.world.insert_one(sprites[3], Still).unwrap();
    rig.world.despawn(sprites[1]).unwrap();
    rig.step(0.0);
    assert_eq!(rig.order(), [0, 2, 3, 4, 5]);
}

#[test]
fn a_slot_splits_the_draws_where_its_entity_stands() {
    let mut rig = Rig::new([100, 100]);
    rig.stage.layers[LayerId::ACTOR].y_sort = true;
    let hero = rig.sprite([0.0; 2], Sprite::slot([10.0; 2]).with_material(7));
    rig.sprite([0.0, 5.0], tagged(2, 10.0));
    rig.sprite([0.0, -5.0], tagged(1, 10.0));
    let draws: Vec<_> = rig.frame().draws.iter().map(|draw| (draw.quads.clone(), draw.slot, draw.material.0)).collect();
    assert_eq!(draws, [(0..1, None, 0), (1..1, Some(hero.into()), 7), (1..2, None, 0)]);
}

#[test]
fn cameras_draw_by_order_and_may_paint_their_viewport_first() {
    let mut rig = Rig::new([100, 100]);
    rig.sprite([0.0; 2], tagged(1, 10.0));
    *rig.camera() = Camera::default().with_order(1).with_viewport(Rect::new([0.5; 2], [1.0; 2]));
    rig.camera().background = Some(Color::rgb(9, 0, 0));
    rig.world.spawn((Camera::default(),));
    assert_eq!(rig.order(), [1, 9, 1]);
    assert_eq!(rig.rects(), [[45.0, 45.0, 55.0, 55.0], [50.0, 50.0, 100.0, 100.0], [70.0, 70.0, 80.0, 80.0]]);
}

#[test]
fn splitting_a_frame_by_layer_keeps_a_camera_over_the_one_that_it_covers() {
    let halves = |first: Rect, second: Rect| {
        let mut rig = Rig::new([400, 300]);
        rig.camera().viewport = first;
        rig.world.spawn((Camera::default().with_viewport(second).with_order(1),));
        rig.sprite([0.0; 2], tagged(1, 8.0));
        rig.sprite([0.0; 2], tagged(2, 8.0).with_layer(LayerId::TIP));
        let frame = rig.frame();
        let behind: Vec<_> = frame.draws_on(..=LayerId::ACTOR).map(|(index, _)| index).collect();
        (behind, frame.draws_on(LayerId::EFFECT..).map(|(index, _)| index).collect::<Vec<_>>())
    };
    let (left, right) = (Rect::new([0.0; 2], [0.5, 1.0]), Rect::new([0.5, 0.0], [1.0; 2]));
    assert_eq!(halves(Rect::new([0.0; 2], [1.0; 2]), right), (vec![0], vec![1, 2, 3]));
    assert_eq!(halves(left, right), (vec![0, 2], vec![1, 3]));
}

#[test]
fn a_removed_layer_draws_nothing_even_when_another_takes_its_place() {
    let mut rig = Rig::new([100, 100]);
    let old = rig.layer(Layer::new("ground"));
    rig.sprite([0.0; 2], tagged(1, 8.0).with_layer(old));
    rig.world.spawn((Transform::default(), tagged(2, 8.0).with_layer(old), Still));
    rig.camera().hidden_layers.push(old);
    rig.step(0.0);
    assert_eq!(rig.stage.layers.remove(old).unwrap().name(), "ground");

    let new = rig.layer(Layer::new("ground"));
    let foreign = Stage::new([1, 1]).layers.add(Layer::new("ground")).unwrap();
    rig.sprite([0.0; 2], tagged(3, 8.0).with_layer(new));
    rig.sprite([0.0; 2], tagged(4, 8.0).with_layer(foreign));
    rig.step(0.0);
    assert_eq!(rig.order(), [3]);
    for id in [old, foreign, LayerId::ACTOR] {
        assert_eq!(rig.stage.layers.remove(id), None);
    }
    assert_eq!(rig.stage.layers.add_behind(old, Layer::new("sky")), Err(LayerError::ForeignId));
}

#[test]
fn a_layer_moves_in_front_of_another_from_either_side() {
    let mut rig = Rig::new([100, 100]);
    let [a, b, c] = [1, 2, 3].map(|tag| {
        let layer = rig.layer(Layer::new(tag.to_string()));
        rig.sprite([0.0; 2], tagged(tag, 8.0).with_layer(layer));
        layer
    });
    for (other, moved, want) in [(b, a, [2, 1, 3]), (b, c, [2, 3, 1]), (c, c, [2, 3, 1])] {
        rig.stage.layers.move_in_front_of(other, moved).unwrap();
        assert_eq!(rig.order(), want);
    }
}
