//! Lights, shadows, looks and masks, against their formulas.

use std::path::Path;

use multiplane_core::{hecs::World, *};

use crate::{Draw, Picture, Test};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    lights_follow_the_formula_under_any_camera,
    a_light_leaves_a_pool_on_a_floor,
    a_cone_turns_with_its_sprite,
    solid_tiles_cast_shadows_from_a_maps_light,
    light_hides_nothing_and_spares_what_is_unlit,
    a_zone_and_a_sequence_replace_the_days_look,
    a_grade_changes_the_world_and_not_the_hud,
    a_sprite_shows_a_camera_inside_a_mask,
];

const WALL: &str = "[[sprite]]\nlayer = 'map'\ncolor = '#c8c8c8'\nsize = [3000, 3000]\n";
const MAP: &str = r##"<map orientation="orthogonal" width="3" height="1" tilewidth="20" tileheight="20">
    <tileset firstgid="1" tilewidth="20" tileheight="20" columns="0"><tile id="0"><image source="art/marker.png"/></tile></tileset>
    <layer name="walls" width="3" height="1"><properties><property name="casts_shadow" type="bool" value="true"/></properties>
        <data encoding="csv">0,0,1</data></layer>
    <objectgroup><object id="1" type="scene_light" x="-140" y="-140" width="300" height="300"><ellipse/>
        <properties><property name="shadows" type="bool" value="true"/></properties></object></objectgroup></map>"##;

/// A scene's frame of 400 x 300 after some seconds.
fn frame_at(text: &str, seconds: f64) -> Frame {
    let files = |path: &Path| {
        Ok(match &*path.to_string_lossy().replace('\\', "/") {
            "scene" => format!("version = 1\n{text}").into(),
            "map" => MAP.into(),
            "negative" => "LUT_1D_SIZE 2\n1 1 1\n0 0 0".into(),
            art => multiplane_assets::file(art).unwrap().to_vec(),
        })
    };
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([400, 300]), Frame::default());
    let mut scene = multiplane_player::load_scene("scene", &files, &mut world, &mut stage).unwrap();
    [0.0, seconds].into_iter().for_each(|dt| scene.advance(&mut world, &mut stage, dt));
    extract::<Transform>(&world, &stage, &mut frame);
    frame
}

/// Compares the red of every pixel with a function of its place from the middle.
#[track_caller]
fn expect_red(got: &Picture, want: impl Fn(f64, f64) -> Option<f64>) {
    for pixel in (0..120_000).map(|index| [index % 400, index / 400]) {
        let want = want(pixel[0] as f64 - 199.5, pixel[1] as f64 - 149.5).map(|red| red.min(255.0));
        let red = f64::from(got.at(pixel)[0]);
        assert!(want.is_none_or(|want| (red - want).abs() < 4.0), "{pixel:?} is {red}, want {want:?}");
    }
}

fn falloff(q: f64) -> f64 {
    (1.0 - q).max(0.0).powi(2)
}

fn lights_follow_the_formula_under_any_camera(draw: Draw<'_>) {
    for (x, zoom, degrees, down) in [(0.0, 1.0, 0.0, 1.0), (1e9, 1.7, 30.0, 1.0), (-40.0, 0.6, 0.0, -1.0)] {
        let text = format!(
            "world.y_up = {}\ncamera = {{ ambient = '#333', position = [{x}, 0], zoom = {zoom}, rotation = {degrees} }}
             light = {{ positions = [[{}, 20], [{}, -35]], radius = 110, intensity = 1.3 }}\n{WALL}position = [{x}, 0]",
            down < 0.0,
            x + 50.0,
            x - 30.0
        );
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        expect_red(&draw(&frame_at(&text, 0.0)), |across, below| {
            let [x, y] = [(across * cos - below * sin) / zoom, (across * sin + below * cos) * down / zoom];
            let light = |at: [f64; 2]| 1.3 * falloff(((x - at[0]).hypot(y - at[1]) / 110.0).powi(2));
            Some(200.0 * (0.2 + light([50.0, 20.0]) + light([-30.0, -35.0])))
        });
    }
}

fn a_light_leaves_a_pool_on_a_floor(draw: Draw<'_>) {
    let text = "camera.ambient = '#333'\nfloor = { y = 120, depth = [0.5, 9], color = '#c8c8c8' }
        light = { depth = 1.5, position = [40, 80], radius = 200, reach = 0.6 }";
    expect_red(&draw(&frame_at(text, 0.0)), |across, below| {
        let depth = 120.0 / below;
        let q = ((across * depth - 40.0).powi(2) + 40.0 * 40.0) / (200.0 * 200.0) + ((depth - 1.5) / 0.6).powi(2);
        (below > 20.0).then(|| 200.0 * (0.2 + falloff(q)))
    });
}

fn a_cone_turns_with_its_sprite(draw: Draw<'_>) {
    let text = format!(
        "camera.ambient = '#000'\nlight = {{ on = 'torch', radius = 200, cone = 60, spin = 45 }}
         {WALL}[[sprite]]\nname = 'torch'\nrotation = 45"
    );
    let got = draw(&frame_at(&text, 1.0));
    // The cone points straight down, and half way to the radius the falloff is 9/16.
    assert!(got.at([200, 250])[0].abs_diff(112) <= 2, "{:?}", got.at([200, 250]));
    [[300, 150], [200, 50], [270, 220]].into_iter().for_each(|pixel| got.expect(pixel, [0, 0, 0, 255]));
}

fn solid_tiles_cast_shadows_from_a_maps_light(draw: Draw<'_>) {
    for (y_up, y) in [(false, 10), (true, -10)] {
        let text =
            format!("map = 'map'\nworld.y_up = {y_up}\ncamera = {{ ambient = '#333', position = [10, {y}] }}\n{WALL}");
        // The light is in the middle, and the tile is from 30 to 50 to its right.
        expect_red(&draw(&frame_at(&text, 0.0)), |x, y| match y.atan2(x).abs() {
            ..0.12 if x > 58.0 => Some(40.0),
            0.5.. if x.hypot(y) > 8.0 => Some(200.0 * (0.2 + falloff((x * x + y * y) / 22_500.0))),
            _ => None,
        });
    }
    let in_wall = format!(
        "map = 'map'\ncamera.ambient = '#000'\nlight = {{ position = [50, 10], radius = 200, shadows = true }}\n{WALL}"
    );
    assert!(draw(&frame_at(&in_wall, 0.0)).at([350, 160])[0].abs_diff(112) <= 2);
}

fn light_hides_nothing_and_spares_what_is_unlit(draw: Draw<'_>) {
    let sprites = format!("{WALL}{WALL}{WALL}[[sprite]]\ncolor = '#808080'\nsize = [20, 20]\nlit = false");
    let lit = frame_at(&format!("camera.ambient = '#333'\nlight.radius = 150\n{sprites}"), 0.0);
    assert!(lit.overdraw() < 1.1, "{}", lit.overdraw());
    draw(&lit).expect([200, 150], [128, 128, 128, 255]);
    let plain = frame_at(&format!("light = {{ radius = 150, position = [900, 0] }}\n{sprites}"), 0.0);
    assert!(plain.light_maps.is_empty() && plain.plan().pictures.is_empty());
}

fn a_zone_and_a_sequence_replace_the_days_look(draw: Draw<'_>) {
    let text = format!(
        "day = {{ length = 4, keys = [{{ at = 0, ambient = '#fff' }}, {{ at = 0.5, ambient = '#000' }}] }}
         zone = {{ min = [100, -50], max = [900, 50], ambient = '#f00' }}
         [camera]\nfollow = 'hero'\nzone_half_life = 0
         sequence = {{ time = 20, cues = [{{ time = 2, curve = 'linear', ambient = '#00f' }}] }}
         {WALL}[[sprite]]\nname = 'hero'\nvelocity = [10, 0]"
    );
    for (seconds, want) in
        [(1.0, [100; 3]), (7.5, [150; 3]), (15.0, [200, 0, 0]), (21.0, [100, 0, 100]), (30.0, [0, 0, 200])]
    {
        draw(&frame_at(&text, seconds)).expect([200, 150], [want[0], want[1], want[2], 255]);
    }
}

fn a_grade_changes_the_world_and_not_the_hud(draw: Draw<'_>) {
    let hud = "layer = { name = 'hud', in_front_of = 'tip', screen_anchor = [1, 1] }
        sprite = [{ layer = 'hud', color = '#c86432', size = [20, 20] }, { color = '#fff', size = [40, 300] }]";
    let graded =
        |grade: &str| draw(&frame_at(&format!("background = '#204060'\ncamera.grade = {{ {grade} }}\n{hud}"), 0.0));
    let negative = graded("lut = 'negative', vignette = 0.5");
    negative.expect([160, 150], [223, 191, 159, 255]);
    negative.expect([0, 0], [112, 96, 80, 255]);
    negative.expect([399, 299], [200, 100, 50, 255]);
    // Just outside a wide white bar, nearly half of the glow arrives, and it is screened over the background.
    let glowing = graded("bloom = 1");
    assert!((120..=144).contains(&glowing.at([220, 150])[0]), "{:?}", glowing.at([220, 150]));
    glowing.expect([300, 150], [32, 64, 96, 255]);
}

fn a_sprite_shows_a_camera_inside_a_mask(draw: Draw<'_>) {
    let text = "layer = [{ name = 'stencil' }, { name = 'screen', mask = 'stencil' }]
        camera = { name = 'far', to_image = [100, 80], position = [5000, 0], zoom = 0.5, background = '#00f' }
        sprite = [
            { color = '#f00', size = [40, 40], position = [5040, 0] },
            { layer = 'screen', camera = 'far', scale = 2 },
            { layer = 'stencil', color = '#fff', size = [400, 100] },
        ]";
    let got = draw(&frame_at(text, 0.0));
    got.expect([240, 150], [255, 0, 0, 255]);
    got.expect([120, 190], [0, 0, 255, 255]);
    [[120, 210], [90, 150]].into_iter().for_each(|pixel| got.expect(pixel, [0, 0, 0, 255]));
}
