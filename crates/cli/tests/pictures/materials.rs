//! A game's own fragment functions.

use multiplane_core::*;
use multiplane_render::check_material;

use crate::{Draw, Test, frame_of, on_cpu};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    a_material_goes_on_a_sprite_a_tile_map_or_a_layer,
    a_material_that_passes_its_image_on_changes_nothing,
    a_material_knows_its_place_on_the_layer_and_the_time,
    a_material_can_use_any_names_for_its_own_functions,
    a_material_reads_the_picture_behind_it_or_that_of_a_layer_or_a_camera,
    a_bad_material_names_its_line_and_is_drawn_plain,
];

const ORIGIN: Transform = Transform::IDENTITY;

fn material(body: &str) -> Material {
    Material::new("test.wgsl", format!("// A test.\nfn material(fragment: Fragment) -> vec4f {{\n{body}\n}}"))
}

fn a_material_goes_on_a_sprite_a_tile_map_or_a_layer(draw: Draw<'_>) {
    let mut stage = Stage::new([3, 1]);
    for number in 1..=3 {
        let color = [0, 1, 2, 3].map(|channel| f32::from(channel == number - 1 || channel == 3));
        stage.materials.insert(number, material("return parameters[1];").with_parameters([[0.5; 4], color]));
    }
    stage.layers[LayerId::ACTOR].material = MaterialId(3);
    let dot = Sprite::solid(Color::rgb(200, 200, 200), [1.0; 2]);
    let mut map = TileMap::new(TileLayout::orthogonal([1.0; 2])).with_material(2);
    let tile = map.add_tile(Tile::solid(Color::rgb(200, 200, 200), [1.0; 2]));
    map.set([0, 0], tile);
    let mut frame = Frame::default();
    frame.begin(&stage);
    frame.paint(&stage, &Camera::default(), |painter| {
        painter.sprite(0, &Transform::at([-1.0, 0.0]), &dot.with_material(1));
        painter.tiles(1, &Transform::at([-0.5; 2]), &map);
        painter.sprite(2, &Transform::at([1.0, 0.0]), &dot);
    });
    assert_eq!(draw(&frame).bytes, [200, 0, 0, 255, 0, 200, 0, 255, 0, 0, 200, 255]);
    assert_eq!(on_cpu(&frame).bytes, [200, 200, 200, 255].repeat(3));
}

fn a_material_that_passes_its_image_on_changes_nothing(draw: Draw<'_>) {
    use multiplane_raster::conformance::{cases, compare, optional_cases};
    for mut case in [cases(), optional_cases()].concat() {
        case.frame.materials.insert(MaterialId(1), material("return image(fragment.uv);"));
        case.frame.draws.iter_mut().for_each(|draw| draw.material = MaterialId(1));
        compare(&case.frame, &draw(&case.frame).bytes).unwrap_or_else(|mismatch| panic!("{}: {mismatch}", case.name));
    }
}

fn a_material_knows_its_place_on_the_layer_and_the_time(draw: Draw<'_>) {
    let mut stage = Stage::new([40, 40]);
    stage.time = 3600.0 + 77.0;
    stage.materials.insert(1, material("return vec4(fragment.position, fragment.time, 255.0) / 255.0;"));
    let layer = stage.layers.add(Layer::new("").with_depth(2.0).with_material(1)).unwrap();
    let camera = Camera::at([200.0, 120.0]).with_zoom(0.5).with_rotation(std::f64::consts::FRAC_PI_2);
    let picture =
        draw(&frame_of(&stage, &camera, &[(ORIGIN, Sprite::solid(Color::WHITE, [900.0; 2]).with_layer(layer))]));
    // The middle shows (100, 60). Right on screen is down on the layer, at two units a pixel.
    picture.expect([30, 19], [101, 81, 77, 255]);
}

fn a_bad_material_names_its_line_and_is_drawn_plain(draw: Draw<'_>) {
    let cases = [
        (material("let a = 1.0;\nreturn vec4(b);"), "test.wgsl:4: no definition in scope for identifier: `b`"),
        (material("\n\nreturn fragment.uv;"), "test.wgsl:5: "),
        (material("if true {\nreturn vec4(1.0);"), "test.wgsl:5: it ends too soon"),
        (material("return vec4(1.0); }\nfn image() {"), "test.wgsl:4: redefinition of `image`"),
        (
            material("return own; }\n@group(3) @binding(0) var<uniform> own: vec4f; fn other() {"),
            "test.wgsl:4: a material cannot",
        ),
        (material("return vec4(w); }\nvar<workgroup> w: f32; fn other() {"), "test.wgsl:4: a material cannot"),
        (material(&format!("return vec4(fragment.time{});", "+1".repeat(50_000))), "test.wgsl: it can have at most"),
        (Material::new("b", "\nfn material(uv: vec2f) -> vec4f { return uv.xyxy; }"), "b:2: it must define"),
        (Material::new("a\x1bb", ""), "a\\u{1b}b: it must define `fn material("),
        (Material::new("c", "fn material() -> vec4f { return vec4(1.0); }"), "c:1: it must define `fn material("),
        (
            Material::new("d", "fn material(fragment: Fragment) -> f32 { return 1.0; }"),
            "d:1: it must define `fn material(",
        ),
    ];
    for (material, start) in cases {
        let error = check_material(&material).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
        let mut stage = Stage::new([2, 2]);
        stage.materials.insert(1, material);
        let sprite = Sprite::solid(Color::rgb(9, 90, 190), [2.0; 2]).with_material(1);
        draw(&frame_of(&stage, &Camera::default(), &[(ORIGIN, sprite)])).expect([0, 0], [9, 90, 190, 255]);
    }
}

fn a_material_can_use_any_names_for_its_own_functions(draw: Draw<'_>) {
    let wgsl = "struct Corner { level: f32 }
        const settings = 0.4;
        fn halved(corner: Corner) -> f32 { return corner.level / 2.0; }
        fn shade(level: f32) -> vec4f { return vec4(level, 0.0, 0.0, 1.0); }
        fn material(fragment: Fragment) -> vec4f { return shade(halved(Corner(settings))); }";
    let mut stage = Stage::new([1, 1]);
    let sprite = Sprite::solid(Color::WHITE, [1.0; 2]).with_material(stage.materials.add(Material::new("own", wgsl)));
    draw(&frame_of(&stage, &Camera::default(), &[(ORIGIN, sprite)])).expect([0, 0], [51, 0, 0, 255]);
}

fn a_material_reads_the_picture_behind_it_or_that_of_a_layer_or_a_camera(draw: Draw<'_>) {
    let mut stage = Stage::new([3, 1]);
    stage.background = Color::rgb(0, 0, 90);
    let shifted = stage.materials.add(material("return picture_behind(fragment.pixel - vec2(2.0, 0.0));"));
    let mirrored = stage.materials.add(material("return image(vec2(1.0 - fragment.uv.x, fragment.uv.y));"));
    let red = (Transform::at([-1.0, 0.0]), Sprite::solid(Color::rgb(200, 0, 0), [1.0; 2]));
    let lens = (Transform::at([1.0, 0.0]), Sprite::solid(Color::WHITE, [1.0; 2]).with_material(shifted));
    let reds = |frame: Frame| [0, 1, 2].map(|x| draw(&frame).at([x, 0])[0]);
    assert_eq!(reds(frame_of(&stage, &Camera::default(), &[red, lens])), [200, 0, 200]);

    let mut camera = Camera::default();
    camera.effect = mirrored;
    assert_eq!(reds(frame_of(&stage, &camera, &[red])), [0, 0, 200]);
    stage.layers[LayerId::ACTOR].effect = mirrored;
    assert_eq!(reds(frame_of(&stage, &Camera::default(), &[red])), [0, 0, 200]);
    assert_eq!(reds(frame_of(&stage, &camera, &[red])), [200, 0, 0]);
}
