use multiplane_core::{hecs::Entity, *};

use crate::rig::*;

fn at(rig: &Rig, pixel: [f64; 2]) -> Option<Entity> {
    pick::<Transform>(&rig.world, &rig.stage, pixel)
}

#[test]
fn the_frontmost_pickable_sprite_wins() {
    let mut rig = Rig::new([100, 100]);
    let front = rig.sprite([0.0; 2], tagged(1, 10.0).with_z(1.0));
    let back = rig.world.spawn((Transform::default(), tagged(2, 40.0), Still));
    rig.sprite([0.0; 2], tagged(3, 90.0).with_layer(LayerId::DEBUG));
    rig.step(0.0);
    assert_eq!([50.0, 60.0, 80.0, 500.0].map(|x| at(&rig, [x, 50.0])), [Some(front), Some(back), None, None]);
}

#[test]
fn transparent_texels_are_seen_through_even_when_flipped() {
    let mut rig = Rig::new([100, 100]);
    let image = rig.stage.textures.add([2, 1], &[9, 9, 9, 255, 9, 9, 9, 0]).unwrap();
    let sprite = rig.sprite([0.0; 2], Sprite::new(image).with_size([40.0; 2]).with_flip([true, false]));
    assert_eq!([40.0, 60.0].map(|x| at(&rig, [x, 50.0])), [None, Some(sprite)]);
}

#[test]
fn picking_follows_rotation_parallax_and_repetition() {
    let mut rig = Rig::new([100, 100]);
    let layer = rig.layer(Layer::new("far").with_parallax([0.5; 2]).with_repeat([1000.0, 0.0]));
    let diamond = Transform::default().with_rotation(45f64.to_radians());
    let diamond = rig.world.spawn((diamond, tagged(1, 20.0).with_layer(layer)));
    rig.look_at([6020.0, 0.0]);
    assert_eq!([[53.0, 50.0], [49.0, 59.0]].map(|pixel| at(&rig, pixel)), [Some(diamond), None]);
}

#[test]
fn each_viewport_picks_through_its_own_camera() {
    let mut rig = Rig::new([200, 100]);
    rig.world.spawn((Camera::at([900.0, 0.0]).with_order(1).with_viewport(Rect::new([0.75, 0.0], [1.0; 2])),));
    let [near, far] = [0.0, 900.0].map(|x| rig.sprite([x, 0.0], tagged(1, 190.0)));
    assert_eq!([100.0, 175.0].map(|x| at(&rig, [x, 50.0])), [Some(near), Some(far)]);
}

#[test]
fn it_sees_through_a_faded_curtain_and_a_camera_with_no_background() {
    let mut rig = Rig::new([800, 600]);
    let chest = rig.sprite([0.0; 2], tagged(1, 8.0));
    rig.sprite([0.0; 2], Sprite::solid(Color::TRANSPARENT, [800.0; 2]).with_z(9.0));
    let hud = rig.world.spawn((Camera::at([9000.0; 2]).with_order(1),));
    assert_eq!(pick::<Transform>(&rig.world, &rig.stage, [400.0, 300.0]), Some(chest));
    rig.world.get::<&mut Camera>(hud).unwrap().background = Some(Color::BLACK);
    assert_eq!(pick::<Transform>(&rig.world, &rig.stage, [400.0, 300.0]), None);
}
