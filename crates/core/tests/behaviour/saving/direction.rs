//! Saves of the parts that the seeded games lack: a vehicle, zones, a curved rail, a lens and blend rules.

use multiplane_core::*;

use super::{DT, exactly, through_json};
use crate::support::near;

const SHOTS: [Key; 2] = [Key(1), Key(2)];

struct Drive {
    camera: Camera,
    behaviors: Behaviors,
    screen: Camera,
    director: Director,
}

fn rules() -> Vec<BlendRule> {
    vec![BlendRule::new(None, Some(SHOTS[1]), 3.0, Curve::Bezier([0.3, 0.0, 0.1, 1.0]))]
}

impl Drive {
    /// A car that has driven into a zone, in the middle of a focus pull and of a blend to the car's shot.
    fn started() -> Self {
        let mut focus = Focus::new(1.0, 3.0);
        focus.pull_to(4.0, 2.0);
        let lens = Lens::default().with_dolly(true).with_fog(Fog::new(Color::WHITE, 0.25)).with_focus(focus);
        let bend = RailPoint::from([600.0, -200.0]).with_zoom(2.0).with_rotation(0.2);
        let mut behaviors = Behaviors::top_down();
        behaviors.rail = Some(Rail::curve([[0.0, 0.0].into(), bend, [1200.0, 0.0].into()]).unwrap());
        behaviors.vehicle = Some(Vehicle::new(900.0, 0.6).with_turn(Turn::WithTravel));
        behaviors.zoning = Some(Zoning::default().with_half_life(0.5));
        let director = Director::default().with_blends(rules());
        let mut drive =
            Self { camera: Camera::default().with_lens(lens), behaviors, screen: Camera::default(), director };
        drive.play(0..30);
        drive
    }

    /// Returns the screen's centre, zoom and rotation, and the car's depth of focus, after each frame.
    fn play(&mut self, frames: std::ops::Range<i32>) -> Vec<[f64; 5]> {
        let stage = Stage::new([800, 600]);
        let mut zone = Zone::rect(7, Rect::new([100.0, -900.0], [2000.0, 900.0]));
        zone.zoom = Some(1.5);
        zone.offset = Some([30.0, 0.0]);
        zone.lock = [false, true];
        let zones = [Zones::new([zone])];
        let play_frame = |frame: i32| {
            let target = [9.0, -2.0].map(|speed| speed * f64::from(frame));
            CameraRig::new(&mut self.camera).with(&mut self.behaviors).among(&zones).step(
                Some(target),
                &stage,
                DT * 0.9,
            );
            let still = Camera::default();
            let shots = [Shot::new(0, 10), Shot::new(0, frame)];
            let shots = [(SHOTS[0], &shots[0], &still), (SHOTS[1], &shots[1], &self.camera)];
            self.director.direct(&mut self.screen, shots, &stage, DT);
            CameraRig::new(&mut self.screen).step(None, &stage, DT);
            let view = stage.view(&self.screen);
            [view.center()[0], view.center()[1], view.zoom(), view.rotation(), self.camera.lens.focus.unwrap().depth]
        };
        frames.map(play_frame).collect()
    }

    fn save(&self) -> [SavedCamera; 2] {
        let stage = Stage::new([800, 600]);
        let screen = SavedCamera::new(&self.screen, &Behaviors::default(), &stage).with_director(self.director.clone());
        [SavedCamera::new(&self.camera, &self.behaviors, &stage), screen]
    }

    fn restored([car, screen]: &[SavedCamera; 2]) -> Self {
        let stage = Stage::new([800, 600]);
        let (camera, behaviors) = car.restore(&stage);
        Self { camera, behaviors, screen: screen.restore(&stage).0, director: screen.director().unwrap() }
    }
}

fn saves_of_version_2() -> [SavedCamera; 2] {
    serde_json::from_str(include_str!("../../saves/version-2-direction.json")).unwrap()
}

#[test]
fn a_restored_drive_goes_on_bit_for_bit() {
    let mut original = Drive::started();
    let mut restored = Drive::restored(&through_json(&original.save()));
    assert_eq!(restored.director.blends, rules());
    assert_eq!(exactly(&restored.play(30..200)), exactly(&original.play(30..200)));
}

#[test]
fn a_drive_of_version_2_opens_whole() {
    for saves in [saves_of_version_2(), through_json(&saves_of_version_2())] {
        let restored = Drive::restored(&saves).play(30..200);
        let original = Drive::started().play(30..200);
        // Platforms differ in the last bits of `exp` and `sin`.
        restored.as_flattened().iter().zip(original.as_flattened()).for_each(|(now, then)| near(*now, *then, 1e-6));
    }
}

#[test]
fn mapping_keys_reaches_the_blend_rules() {
    let [_, screen] = Drive::started().save();
    let director = screen.map_keys(|Key(old)| Key(old + 100)).director().unwrap();
    assert_eq!(director.blends[0].to, Some(Key(102)));
}

#[cfg(feature = "hecs")]
#[test]
fn only_a_save_of_version_2_leaves_the_blend_rules_of_the_entity() {
    let stage = Stage::new([800, 600]);
    let own_rules = vec![BlendRule::new(None, None, 9.0, Curve::Linear)];
    let rules_after_restoring = |[_, screen]: [SavedCamera; 2]| {
        let mut world = hecs::World::new();
        let entity = world.spawn((Director::default().with_blends(own_rules.clone()),));
        restore_camera(&mut world, &stage, entity, &screen).unwrap();
        world.remove_one::<Director>(entity).unwrap().blends
    };
    assert_eq!(rules_after_restoring(through_json(&saves_of_version_2())), own_rules);
    assert_eq!(rules_after_restoring(Drive::started().save()), rules());
}
