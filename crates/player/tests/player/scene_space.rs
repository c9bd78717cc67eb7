//! Weather, emitters and depth in a scene that plays.

use multiplane_core::*;

use crate::rig::Rig;

#[test]
fn an_event_changes_the_weather_that_it_names_however_the_scene_is_stepped() {
    for steps in [1, 40] {
        let mut rig = Rig::new(
            "world = { y_up = true }\nweather = [{ name = 'snow', velocity = [0, -10] }, { name = 'dust' }]\n\
             event = { time = 1, weather = { name = 'snow', thickness = 0, velocity = [40, -10], time = 6 } }",
        );
        (0..steps).for_each(|_| rig.advance(4.0 / f64::from(steps)));
        let mut weather = rig.world.query::<&Weather>();
        let states: Vec<_> =
            weather.iter().map(|weather| (weather.thickness_at(4.0), weather.velocity_at(4.0))).collect();
        assert_eq!(states, [(0.5, [20.0, 10.0]), (1.0, [0.0; 2])]);
    }
}

#[test]
fn a_sprite_walks_into_the_picture_and_its_emitter_goes_with_it() {
    let mut rig = Rig::new(
        "sprite = { name = 'hero', position = [300, 0], path = { speed = 250, points = [{ to = [300, 0], depth = 3 }] } }\n\
         emitter = { on = 'hero', position = [0, 60], burst = 1, time = 2, size = 8 }",
    );
    rig.advance(2.0);
    assert_eq!(rig.get::<Depth>("hero"), Depth(2.0));
    let corners: Vec<_> = rig.frame().flatten().map(|flat| flat.corners()[0]).collect();
    assert_eq!(corners, [[400.0 + 150.0 - 2.0, 300.0 + 30.0 - 2.0]]);
    rig.advance(5.0);
    assert_eq!(rig.get::<Depth>("hero"), Depth(1.5));
}
