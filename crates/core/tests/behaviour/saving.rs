//! A restored camera goes on as the original does.

mod damage;
mod direction;
#[cfg(feature = "hecs")]
mod entities;
mod game;
mod settings;
mod versions;

use multiplane_core::*;
use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use self::game::Game;
use crate::support::*;

const DT: f64 = 1.0 / 60.0;

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Postcard writes no names or types, only values.
fn through_postcard<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

fn through_toml<T: Serialize + DeserializeOwned>(value: &T) -> T {
    toml::from_str(&toml::to_string(value).unwrap()).unwrap()
}

/// Text that differs if any number does. Unlike `==`, it takes a NaN to equal itself, and tells 0 from -0.
fn exactly(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

fn following(follow: Follow) -> Behaviors {
    let mut behaviors = Behaviors::default();
    behaviors.follow = Some(follow);
    behaviors
}

#[test]
fn a_camera_saved_at_the_edge_of_its_dead_zone_comes_back_there() {
    let stage = Stage::new([1280, 720]);
    let fresh = following(Follow::default().with_dead_zone([0.3, 0.0]));
    let step = |(camera, behaviors): &mut (Camera, Behaviors), x: f64| {
        CameraRig::new(camera).with(behaviors).step(Some([x, 0.0]), &stage, DT);
        camera.position[0]
    };
    let mut original = (Camera::default(), fresh.clone());
    step(&mut original, -1000.0);
    // Half of the dead zone is 0.3 * 1280 / 2 = 192.
    assert_eq!(step(&mut original, -264.0), -456.0);

    let mut position_only = (Camera::at(original.0.position), fresh);
    assert_eq!(step(&mut position_only, -264.0), -264.0);

    let mut restored = through_json(&SavedCamera::new(&original.0, &original.1, &stage)).restore(&stage);
    assert_eq!(step(&mut restored, -264.0), -456.0);
}

#[test]
fn a_restored_camera_keeps_its_look_ahead() {
    let stage = Stage::new([1280, 720]);
    let (mut camera, mut behaviors) = (Camera::default(), following(Follow::default().with_look_ahead([0.5; 2])));
    for frame in 0..600 {
        CameraRig::new(&mut camera).with(&mut behaviors).step(Some([f64::from(frame) * 5.0, 0.0]), &stage, DT);
    }
    let (mut camera, mut behaviors) = through_json(&SavedCamera::new(&camera, &behaviors, &stage)).restore(&stage);
    CameraRig::new(&mut camera).with(&mut behaviors).step(Some([3000.0, 0.0]), &stage, DT);
    near(camera.position[0], 3000.0 + 0.5 * 300.0, 1e-6);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_restored_camera_goes_on_bit_for_bit(seed: u64, frame in 0..150u32) {
        let mut original = Game::played(seed, frame);
        let saves = original.save();
        let mut restarted = Game::restored(seed, frame, &through_json(&saves), 1000);
        let mut rolled_back = Game::restored(seed, frame, &through_postcard(&saves), 0);
        for _ in 0..40 {
            let views = exactly(&original.views());
            prop_assert_eq!(&exactly(&restarted.views()), &views);
            prop_assert_eq!(&exactly(&rolled_back.views()), &views);
            for game in [&mut original, &mut restarted, &mut rolled_back] {
                game.step();
            }
        }
        prop_assert_eq!(exactly(&rolled_back.cameras), exactly(&original.cameras));
    }

    #[test]
    fn every_number_keeps_its_bits(bits: [u64; 2], seed: u64) {
        let stage = Stage::new([800, 600]);
        let odd = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN, -0.0, 5e-324];
        let position = [f64::from_bits(bits[0]), odd[bits[1] as usize % odd.len()]];
        let mut behaviors = Behaviors::default();
        behaviors.shake = Some(Shake::default().with_seed(seed).with_roll(Shake::USUAL_ROLL));
        let saved = SavedCamera::new(&Camera::at(position), &behaviors, &stage);
        for saved in [through_json(&saved), through_postcard(&saved), through_toml(&saved)] {
            let (camera, behaviors) = saved.restore(&stage);
            prop_assert_eq!(camera.position.map(f64::to_bits), position.map(f64::to_bits));
            prop_assert_eq!(behaviors.shake.unwrap().seed, seed);
            prop_assert_eq!(behaviors.shake.unwrap().roll, Some(Shake::USUAL_ROLL));
        }
    }

    #[test]
    fn a_camera_with_senseless_settings_can_be_saved(
        seed: u64,
        bad in prop::sample::select(vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1.0, 0.0, 5e-324]),
    ) {
        let mut game = Game::played(seed, 3);
        game.spoil(bad);
        for _ in 0..3 {
            game.step();
            let saves = game.save();
            prop_assert_eq!(exactly(&through_json(&saves)), exactly(&saves));
        }
    }
}

#[test]
fn hidden_layers_are_found_by_name_in_another_stage() {
    let (mut before, mut after) = (Stage::new([800, 600]), Stage::new([800, 600]));
    let [sky, hills, _] = ["sky", "hills", "fog"].map(|name| before.layers.add(Layer::new(name)).unwrap());
    let [_, new_sky] = ["fog", "sky"].map(|name| after.layers.add(Layer::new(name)).unwrap());
    let mut camera = Camera::default();
    camera.hidden_layers = vec![sky, hills, LayerId::TIP];

    let saved = through_json(&SavedCamera::new(&camera, &Behaviors::default(), &before));
    assert_eq!(saved.restore(&after).0.hidden_layers, [new_sky, LayerId::TIP]);
}

#[test]
fn only_the_first_key_after_a_restore_is_taken_for_the_old_target() {
    let stage = Stage::new([800, 600]);
    let step = |(camera, behaviors): &mut (Camera, Behaviors), key: u64, x: f64| {
        CameraRig::new(camera).with(behaviors).following(Some(Key(key))).step(Some([x, 0.0]), &stage, DT);
        camera.position[0]
    };
    // The hard zone holds the same target within 0.25 * 800 / 2 = 100, and lets the camera ease to a new one.
    let mut original = (Camera::default(), following(Follow::eased(1.0).with_hard_zone([0.25; 2])));
    step(&mut original, 1, 0.0);
    let mut restored = through_json(&SavedCamera::new(&original.0, &original.1, &stage)).restore(&stage);
    near(step(&mut restored, 2, 500.0), 400.0, 1e-9);
    near(step(&mut restored, 3, 1400.0), 1400.0 - 1000.0 * 0.5f64.powf(DT), 1e-6);
}
