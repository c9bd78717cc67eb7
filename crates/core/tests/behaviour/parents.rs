//! A child keeps its offset from its parent, whatever happens to the two.

use std::f64::consts::FRAC_PI_2;

use multiplane_core::{hecs::Entity, *};
use proptest::prelude::*;

use crate::rig::*;

fn child(rig: &mut Rig, parent: Entity, position: [f64; 2], sprite: Sprite) -> Entity {
    rig.world.spawn((Transform::at(position), sprite, Parent::new(parent)))
}

/// From each quad of the first tag to the next of the second, in screen pixels.
fn offsets(rig: &Rig) -> Vec<[f64; 2]> {
    let middles = |tag: u8| {
        let quads = rig.order().into_iter().zip(rig.rects()).filter(move |(own, _)| *own == tag);
        quads.map(|(_, [left, top, right, bottom])| [(left + right) / 2.0, (top + bottom) / 2.0])
    };
    middles(1).zip(middles(2)).map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect()
}

#[test]
fn a_chain_turns_scales_and_mirrors() {
    let mut rig = Rig::new([400, 400]);
    let body = rig.world.spawn((Transform::at([50.0, 0.0]).with_rotation(FRAC_PI_2).with_scale([2.0; 2]),));
    let arm = child(&mut rig, body, [10.0, 0.0], tagged(1, 4.0).with_flip([true, false]));
    let sword = rig.world.spawn((Transform::at([3.0, 1.0]).with_rotation(0.25), Parent::new(arm)));
    let name = rig.world.spawn((Transform::at([3.0, 1.0]), Parent::new(arm).with_position_only(true)));
    let [arm, sword, name] = [arm, sword, name].map(|entity| world_transform::<Transform>(&rig.world, entity).unwrap());
    near_point(arm.position, [50.0, 20.0]);
    near_point(sword.position, [48.0, 14.0]);
    assert_eq!((sword.rotation, sword.scale), (FRAC_PI_2 - 0.25, [-2.0, 2.0]));
    near_point(name.position, [53.0, 21.0]);
    assert_eq!((name.rotation, name.scale), (0.0, [1.0; 2]));
}

#[test]
fn y_sorting_puts_nothing_between_a_family() {
    let mut rig = Rig::new([400, 400]);
    rig.stage.layers[LayerId::ACTOR].y_sort = true;
    let hero = rig.sprite([0.0; 2], tagged(1, 8.0));
    for (tag, y) in [(7, -1.0), (8, 0.0), (9, 1.0)] {
        rig.sprite([0.0, y], tagged(tag, 8.0));
    }
    let hat = child(&mut rig, hero, [0.0, -20.0], tagged(2, 8.0));
    child(&mut rig, hero, [0.0, 20.0], tagged(3, 8.0).with_z(-1.0));
    child(&mut rig, hat, [0.0, -20.0], tagged(4, 8.0));
    assert_eq!(rig.order(), [7, 3, 1, 2, 4, 8, 9]);
    rig.world.get::<&mut Sprite>(hero).unwrap().visible = false;
    assert_eq!(rig.order(), [7, 8, 9]);
}

#[test]
fn a_child_drifts_and_repeats_with_its_parent() {
    let mut rig = Rig::new([400, 400]);
    let layer = rig.layer(Layer::new("far").with_parallax([0.5; 2]).with_repeat([200.0, 0.0]));
    let tree = rig.world.spawn((
        Transform::at([90.0, 0.0]),
        tagged(1, 8.0).with_layer(layer),
        Drift::new([80.0, 0.0], CameraZone::Fixed([400.0; 2])),
    ));
    child(&mut rig, tree, [0.0, -30.0], tagged(2, 8.0).with_layer(layer));
    for x in [0.0, 170.0, -333.0] {
        rig.camera().position = [x, 0.0];
        rig.step(0.1);
        assert!(offsets(&rig).len() >= 2);
        offsets(&rig).into_iter().for_each(|offset| near_point(offset, [0.0, -30.0]));
    }
}

#[test]
fn a_camera_follows_a_child_and_a_click_finds_it() {
    let mut rig = Rig::new([400, 400]);
    let cart = rig.sprite([1000.0, 0.0], tagged(1, 8.0));
    let rider = child(&mut rig, cart, [0.0, -30.0], tagged(2, 8.0));
    rig.world.insert_one(rider, Still).unwrap();
    rig.world.insert_one(rig.camera, Target(rider)).unwrap();
    rig.step(0.1);
    rig.run(cart, [5000.0, 0.0], 0.1);
    assert_eq!(rig.view().center(), [1500.0, -30.0]);
    assert_eq!((rig.order(), rig.seen(rider)), (vec![1, 2], [1500.0, -30.0]));
    assert_eq!(pick::<Transform>(&rig.world, &rig.stage, [200.0; 2]), Some(rider));
}

#[test]
fn an_orphan_and_a_circle_of_parents_are_reported_and_not_drawn() {
    let mut rig = Rig::new([400, 400]);
    let [gone, first] = [1, 2].map(|tag| rig.sprite([0.0; 2], tagged(tag, 8.0)));
    let [orphan, second] = [gone, first].map(|parent| child(&mut rig, parent, [0.0; 2], tagged(3, 8.0)));
    rig.world.despawn(gone).unwrap();
    rig.world.insert_one(first, Parent::new(second)).unwrap();
    rig.step(0.1);
    assert!(rig.order().is_empty());
    assert_eq!([orphan, first].map(|entity| world_transform::<Transform>(&rig.world, entity)), [None; 2]);
    assert_eq!(MistakeFinder::default().check::<Transform>(&rig.world, &rig.stage).len(), 3);
}

proptest! {
    #![proptest_config(seeded())]

    /// The sword is 10.4 from the hero's middle, which under snapping is 10 pixels of the art.
    #[test]
    fn a_sword_never_moves_against_its_hero(
        steps in prop::collection::vec(([-9.0..9.0, -3.0..3.0], 0.0..1.0, any::<bool>()), 40),
        smooth in prop::option::of(any::<bool>()),
        is_followed: bool,
    ) {
        let mut rig = Rig::new([1280, 720]);
        rig.stage.wrap = WorldWrap::new([400.0, 0.0]);
        let hero = rig.world.spawn((Transform::at([395.0, 0.0]), tagged(1, 16.0), Wraps));
        child(&mut rig, hero, [10.4, -2.0], tagged(2, 4.0));
        *rig.camera() = Camera::at([390.3, 0.0]).with_scaling(Scaling::Integer([320, 180]));
        if is_followed {
            rig.world.insert(rig.camera, (Follow::eased(0.1), Target(hero))).unwrap();
        }
        if let Some(smooth) = smooth {
            rig.world.insert_one(rig.camera, PixelSnap::new(1.0).with_smooth(smooth)).unwrap();
        }
        for ([across, down], alpha, flipped) in steps {
            let [x, y] = rig.position(hero);
            rig.place(hero, [x + across, y + down]);
            rig.world.get::<&mut Sprite>(hero).unwrap().flip[0] = flipped;
            tick::<Transform>(&mut rig.world, &mut rig.stage);
            present::<Transform>(&mut rig.world, &mut rig.stage, 0.016, alpha);
            let reach = if smooth.is_some() { 40.0 } else { 41.6 };
            prop_assert_eq!(offsets(&rig).len(), 1);
            near_point(offsets(&rig)[0], [if flipped { -reach } else { reach }, -8.0]);
        }
    }
}

/// A painter queues sprites for SIMD only on a layer that does not repeat, so a period too long to show gives the
/// general path's quads. The larger crowd is painted on several threads.
#[test]
fn a_crowd_of_families_and_flashes_has_the_same_quads_on_the_fast_path() {
    let quads = |count: u32, y_sort: bool, period: f64| {
        let mut rig = Rig::new([800, 600]);
        let sprite = Sprite::new(rig.image([8, 8]));
        for layer in [LayerId::ACTOR, LayerId::TIP] {
            rig.stage.layers[layer] = rig.stage.layers[layer].clone().with_repeat([period, 0.0]).with_y_sort(y_sort);
        }
        for n in 0..count {
            let at = Transform::at([f64::from(n * 37 % 900) - 450.0, f64::from(n * 91 % 64 * 10) - 320.0]);
            let color = Color::rgba(n as u8, (n / 256) as u8, 0, 255 - (n % 3) as u8);
            let root = sprite.with_color(color).with_flip([n % 2 == 0, false]).with_visible(n % 23 != 0);
            let root = rig.world.spawn((at.with_rotation(f64::from(n % 3)), root.with_z((n % 2) as f32)));
            let mut last = root;
            for (z, layer, parent) in
                [(-1.0, LayerId::ACTOR, root), (0.0, LayerId::TIP, root), (2.0, LayerId::ACTOR, root)]
            {
                let child = sprite.with_color(Color { b: 1, ..color }).with_z(z).with_layer(layer);
                let parent = Parent::new(if n % 5 == 0 { last } else { parent });
                last = rig.world.spawn((Transform::at([3.0, 5.0]), child, parent));
            }
            for entity in [root, last].into_iter().filter(|_| n % 4 != 0) {
                rig.world.insert_one(entity, Flash::new(Color::WHITE, -f64::from(n % 7), 3.5)).unwrap();
            }
        }
        rig.step(0.0);
        rig.frame().quads()
    };
    for (count, y_sort) in [(300, false), (300, true), (9000, true)] {
        let (fast, general) = (quads(count, y_sort, 0.0), quads(count, y_sort, 1e6));
        assert!(fast.len() > 3 * count as usize && fast.iter().any(|quad| quad.has(Quad::SILHOUETTE)));
        assert!(fast == general, "{count} {y_sort}");
    }
}
