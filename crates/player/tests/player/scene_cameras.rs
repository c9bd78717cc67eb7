use multiplane_core::*;

use crate::rig::*;

const SPRITES: &str = "sprite = [{ name = 'a', velocity = [100, 0] }, { name = 'b', position = [1000, 400] }]\n";

#[test]
fn each_key_moves_the_camera_as_documented() {
    // After two seconds the sprite `a` is at 200, and the view is 800 x 600.
    let cases = [
        ("camera = { follow = 'a', screen_offset = [-0.25, 0.1] }", [400.0, -60.0]),
        ("camera = { follow = 'a', half_life = 999, hard_zone = 0.1, spring = true }", [160.0, 0.0]),
        ("camera = { follow = 'a', look_ahead = 9, look_ahead_limit = 0.1, look_ahead_half_life = 0 }", [280.0, 0.0]),
        (
            "camera = { follow = 'a', forward_focus = { distance = 0.1, threshold = 0.1 }, landing = true }",
            [280.0, 0.0],
        ),
        ("camera = { follow = 'a', one_way = [-1, 0] }", [0.0, 0.0]),
        ("camera = { position = [5, 5], scroll = { velocity = [0, 10] } }", [5.0, 25.0]),
        ("camera = { follow = 'a', rail = { points = [[0, 0], [900, 900]], half_life = 0 } }", [100.0, 100.0]),
        (
            "camera = { follow = 'a', attractors = [{ position = [300, 100], radius = 900, strength = 0.5 }] }",
            [250.0, 50.0],
        ),
        ("camera = { group = { members = ['a', { sprite = 'b', weight = 3 }] } }", [800.0, 300.0]),
        ("camera = { follow = 'a', bounds = { polygon = [[0, 0], [3000, 0], [0, 3000]] } }", [400.0, 300.0]),
        (
            "camera = { follow = 'a', bounds = { rooms = [{ min = [-9, -9], max = [50, 9] }, { min = [50, -9], max = [250, 9] }] } }",
            [150.0, 0.0],
        ),
        ("camera = { follow = 'a', preset = 'runner', half_life = 0 }", [416.0, -90.0]),
        ("camera = { position = [0.4, 2.7], snap = {}, pixel_art = [320, 180] }", [0.0, 3.0]),
        ("camera = { follow = 'a' }\nevent = [{ time = 1.5, follow = 'b', travel = 1 }]", [575.0, 200.0]),
        ("camera = { position = [0, 100] }\nevent = [{ time = 1, follow = 'b', travel = 2 }]", [500.0, 250.0]),
        ("camera = { follow = 'a', half_life = 9 }\nevent = [{ time = 2, cut = true }]", [200.0, 0.0]),
        (
            "camera = { follow = 'a' }\nevent = [{ time = 0.5, every = 1, warp = { sprite = 'a', by = [0, 70] } }]",
            [200.0, 140.0],
        ),
        ("camera = { zoom_half_life = 0 }\nevent = [{ time = 1, zoom = 2, about = [100, 0] }]", [50.0, 0.0]),
        (
            "camera = { group = { members = ['a'] } }\nevent = [{ time = 0.1, join = 'b' }, { time = 1, leave = 'a' }]",
            [1000.0, 400.0],
        ),
        (
            "camera = { shot = [{ follow = 'a' }, { name = 'far', follow = 'b', blend_time = 2 }] }\nevent = [{ time = 1, camera = 'far', priority = 1 }]",
            [600.0, 200.0],
        ),
        (
            "camera = {}\nshake_strength = 0.5\nevent = [{ time = 1.75, impulse = { push = [8, 0], frequency = 1, duration = 9 } }]",
            [4.0, 0.0],
        ),
    ];
    for (text, want) in cases {
        let mut rig = Rig::new(&format!("{SPRITES}{text}"));
        (0..3).for_each(|_| rig.advance(2.0 / 3.0));
        let got = rig.view().center();
        assert!((got[0] - want[0]).hypot(got[1] - want[1]) < 1e-3, "{text} gave {got:?}");
    }
}

#[test]
fn a_landing_shakes_the_camera() {
    let mut rig = Rig::new(
        "camera = { follow = 'a', shake = { on_landing = 0.8, recovery = 1 } }\n\
         sprite = [{ name = 'a', path = { speed = 100, loop = false, points = [{ to = [100, 0], jump = 9 }] } }]",
    );
    rig.advance(1.3);
    assert!((rig.world.get::<&Shake>(rig.scene.cameras()[0]).unwrap().trauma - 0.5).abs() < 1e-6);
}
