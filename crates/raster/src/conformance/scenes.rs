//! The small scenes that the conformance check draws.

use multiplane_core::*;

use super::Case;

const SIZE: [u32; 2] = [160, 120];
const DUSK: Color = Color::rgb(70, 80, 130);

struct Scene {
    stage: Stage,
    cameras: Vec<Camera>,
    sprites: Vec<(Transform, Sprite)>,
    weather: Vec<Weather>,
    emitters: Vec<Emitter>,
    floors: Vec<Floor>,
    lights: Vec<Light>,
    /// The sprites that also cast shadows, as indices into `sprites`.
    occluders: Vec<usize>,
}

fn case(name: &'static str, filter: Filter, build: &dyn Fn(&mut Scene)) -> Case {
    let mut scene = Scene {
        stage: Stage::new(SIZE),
        cameras: vec![Camera::default()],
        sprites: Vec::new(),
        weather: Vec::new(),
        emitters: Vec::new(),
        floors: Vec::new(),
        lights: Vec::new(),
        occluders: Vec::new(),
    };
    scene.stage.background = Color::rgb(40, 90, 140);
    scene.stage.filter = filter;
    scene.stage.textures = Textures::with_page_size(128);
    build(&mut scene);
    Case { name, frame: scene.frame() }
}

/// The test cases for the features that a renderer may leave out: the sharp filter with its mipmaps, fog, blur,
/// particles that a shader computes, floors, reflections, light, grades, masks and the images of cameras.
pub fn optional_cases() -> Vec<Case> {
    let shrunk = |scene: &mut Scene| {
        let sprite = Sprite::new(scene.pattern([120, 96], false));
        for (x, size) in [(-50.0, [52.0, 41.0]), (0.3, [23.0, 19.0]), (35.0, [9.0, 90.0]), (60.0, [7.0, 5.0])] {
            scene.add([x, -20.4], 0.0, sprite.with_size(size));
            scene.add([x, 35.0], 0.6, sprite.with_size(size));
        }
    };
    let through = |lens: Lens, build: fn(&mut Scene)| {
        move |scene: &mut Scene| {
            build(scene);
            scene.stage.layers[LayerId::ACTOR].depth = Some(2.0);
            scene.cameras[0] = Camera::default().with_lens(lens).with_viewport(Rect::new([0.05, 0.1], [0.93, 1.0]));
        }
    };
    let fog = Fog::new(Color::rgb(200, 210, 230), 0.6);
    let misty = Lens::default().with_dolly(true).with_fog(fog).with_focus(Focus::new(1.5, 2.0));
    vec![
        case("sharp", Filter::Sharp, &sprites),
        case("sharp, shrunk", Filter::Sharp, &shrunk),
        case("fog", Filter::Linear, &through(Lens::default().with_fog(fog), blends)),
        case("narrow blur", Filter::Linear, &through(Lens::default().with_focus(Focus::new(1.0, 3.0)), blends)),
        case("wide blur", Filter::Linear, &through(Lens::default().with_focus(Focus::new(1.0, 14.0)), sprites)),
        case("weather", Filter::Linear, &weather),
        case("weather from a sheet, in a loop", Filter::Nearest, &looping_weather),
        case("emitters", Filter::Linear, &emitters),
        case("floor, linear", Filter::Linear, &floors),
        case("floor, nearest", Filter::Nearest, &floors),
        case("floor, sharp and turned", Filter::Sharp, &|scene| {
            floors(scene);
            scene.cameras[0].rotation = 0.4;
        }),
        case("floor in fog and out of focus", Filter::Linear, &through(misty, floors)),
        case("reflecting floor", Filter::Linear, &lake),
        case("water from above", Filter::Linear, &pond),
        case("ambient light", Filter::Linear, &through(Lens::default().with_ambient(DUSK).with_fog(fog), blends)),
        case("lights and shadows", Filter::Nearest, &lights),
        case("light on floors and weather", Filter::Linear, &light_in_depth),
        case("colour table", Filter::Linear, &color_table),
        case(
            "vignette",
            Filter::Linear,
            &through(Lens::default().with_grade(Grade::default().with_vignette(0.8)), blends),
        ),
        case("bloom", Filter::Linear, &through(Lens::default().with_grade(Grade::default().with_bloom(0.7)), solids)),
        case("mask", Filter::Linear, &|scene| masked(scene, LayerMask::Inside)),
        case("holes", Filter::Linear, &|scene| masked(scene, LayerMask::Outside)),
        case("image of a camera", Filter::Linear, &camera_image),
    ]
}

/// The test cases that every renderer should pass, with the simplest first.
pub fn cases() -> Vec<Case> {
    let turned_camera = |scene: &mut Scene| {
        tiles(scene);
        scene.cameras[0].rotation = 0.5;
    };
    let transparent = |scene: &mut Scene| {
        blends(scene);
        scene.stage.background = Color::TRANSPARENT;
    };
    vec![
        case("solid", Filter::Nearest, &solids),
        case("nearest", Filter::Nearest, &sprites),
        case("linear", Filter::Linear, &sprites),
        case("tiles, nearest", Filter::Nearest, &tiles),
        case("tiles, linear", Filter::Linear, &tiles),
        case("turned camera", Filter::Linear, &turned_camera),
        case("image in pieces", Filter::Linear, &pieces),
        case("blends", Filter::Linear, &blends),
        case("transparent background", Filter::Linear, &transparent),
        case("viewports", Filter::Linear, &viewports),
    ]
}

impl Scene {
    /// Adds a test image in which no two neighbouring texels are alike, and which looks different under every flip and
    /// rotation.
    fn pattern(&mut self, size @ [width, height]: [u32; 2], translucent: bool) -> Image {
        let texel = |index: u32| {
            let (x, y) = (index % width, index / width);
            let alpha = if translucent { 255 - (x + y) * 255 / (width + height) } else { 255 };
            [x * 255 / width, y * 255 / height, (x + y) % 2 * 90 + x / 8 % 2 * 120, alpha].map(|level| level as u8)
        };
        let rgba: Vec<u8> = (0..width * height).flat_map(texel).collect();
        self.stage.textures.add(size, &rgba).expect("the pattern has four bytes for each texel")
    }

    fn add(&mut self, position: [f64; 2], rotation: f64, sprite: Sprite) {
        self.sprites.push((Transform::at(position).with_rotation(rotation), sprite));
    }

    fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        frame.begin(&self.stage);
        for camera in &self.cameras {
            frame.paint(&self.stage, camera, |painter| {
                for ((transform, sprite), key) in self.sprites.iter().zip(0..) {
                    painter.sprite(key, transform, sprite);
                }
                self.weather.iter().for_each(|weather| painter.weather(weather));
                self.emitters.iter().for_each(|emitter| painter.emitter(emitter));
                self.floors.iter().for_each(|floor| painter.floor(floor));
                self.lights.iter().for_each(|light| painter.light(&Transform::default(), light));
                for (transform, sprite) in self.occluders.iter().map(|&index| &self.sprites[index]) {
                    painter.occluder(SpriteRef::new(0, transform, sprite), &Occluder::SPRITE);
                }
            });
        }
        frame
    }
}

fn solids(scene: &mut Scene) {
    scene.add([-40.3, -20.6], 0.0, Sprite::solid(Color::rgb(250, 200, 20), [50.0, 40.0]));
    scene.add([-10.0, 0.0], 0.0, Sprite::solid(Color::rgba(255, 255, 255, 128), [61.0, 33.0]));
    scene.add([45.0, 25.0], 0.7, Sprite::solid(Color::rgba(220, 30, 90, 200), [90.0, 30.0]));
}

fn sprites(scene: &mut Scene) {
    let sprite = Sprite::new(scene.pattern([24, 16], false));
    for (x, flip) in [(-60.0, [false; 2]), (-20.3, [true, false]), (20.7, [false, true]), (60.0, [true; 2])] {
        scene.add([x, -44.0], 0.0, sprite.with_flip(flip));
    }
    scene.add([-50.2, -8.1], 0.0, sprite.with_size([67.0, 41.0]).with_color(Color::rgba(255, 160, 90, 220)));
    scene.add([0.0, -10.0], 0.0, Sprite::solid(Color::WHITE, [9.0, 9.0]));
    scene.add([22.2, -9.8], 0.0, sprite.with_size([13.0, 9.0]));
    scene.add([45.2, -9.8], 0.0, sprite.with_size([5.0, 5.0]));
    scene.add([-30.0, 35.0], 0.4, sprite.with_size([50.0, 30.0]));
    scene.add([55.0, 40.0], 4.0, sprite.with_size([60.0, 36.0]).with_flip([true, false]));
}

/// Draws a grid of tiles. Tiles that are neighbours in the atlas are not neighbours on screen, so any texture bleeding
/// shows.
fn tiles(scene: &mut Scene) {
    let cells: Vec<Image> = scene.pattern([64, 64], false).cells([4, 4]).collect();
    for index in 0..144 {
        let position = [index % 12, index / 12].map(|cell| f64::from(cell) * 16.0 - 88.0);
        scene.add(position, 0.0, Sprite::new(cells[index as usize * 7 % 16]));
    }
    scene.cameras[0] = Camera::at([0.5, 0.5]).with_zoom(1.37);
}

fn pieces(scene: &mut Scene) {
    let sprite = Sprite::new(scene.pattern([300, 20], false));
    scene.add([60.0, -30.0], 0.0, sprite.with_size([900.0, 50.0]));
    scene.add([0.0, 30.0], 0.2, sprite.with_flip([true, false]));
}

fn blends(scene: &mut Scene) {
    let (back, front) = (scene.pattern([120, 40], false), scene.pattern([20, 50], true));
    scene.add([0.0, -20.0], 0.0, Sprite::new(back).with_size([160.0, 50.0]));
    for (x, blend) in [(-60.0, Blend::Normal), (-20.0, Blend::Add), (20.0, Blend::Multiply), (60.0, Blend::Screen)] {
        scene.add([x, 0.0], 0.0, Sprite::new(front).with_size([34.0, 100.0]).with_blend(blend));
    }
}

fn viewports(scene: &mut Scene) {
    sprites(scene);
    let mut inset = Camera::at([-40.0, 0.0]).with_zoom(0.8).with_viewport(Rect::new([0.55, 0.1], [0.95, 0.6]));
    inset.background = Some(Color::rgb(20, 20, 20));
    scene.cameras = vec![Camera::default().with_viewport(Rect::new([0.0, 0.3], [0.7, 1.0])), inset];
}

fn weather(scene: &mut Scene) {
    scene.stage.time = 12.3;
    scene.stage.wrap = WorldWrap::new([300.0, 0.0]);
    scene.weather = vec![
        Weather::snow().with_thickness(0.7),
        Weather::leaves().with_count(400.0).with_twinkle(0.5),
        Weather::rain().with_count(300.0).with_size(5.0),
    ];
}

fn looping_weather(scene: &mut Scene) {
    scene.stage.time = 7.1;
    let sheet = ParticleShape::Image(scene.pattern([12, 8], false), [3, 2]);
    let mut weather = Weather::default().with_shape(sheet).with_size(15.0).with_frame_rate(5.0).with_count(2000.0);
    weather.fit_to_loop(3.0, [40.0, 0.0]);
    scene.weather.push(weather.with_velocity([9.0, 30.0]));
}

fn emitters(scene: &mut Scene) {
    let tints = [Color::WHITE, Color::rgb(255, 200, 40), Color::rgba(255, 0, 0, 60)];
    let mut moving = Emitter::default().with_velocity([0.0, -70.0]).with_gravity([0.0, 90.0]).with_spread(0.8);
    moving = moving.with_area([8.0, 3.0]).with_color_over_life(tints).with_size_over_life([0.5, 2.0]).with_life(1.5);
    for step in 0..=8 {
        scene.stage.time = f64::from(step) * 0.25;
        let at = [f64::from(step * step) - 60.0, 30.0];
        moving.ride(&Transform::at(at).with_rotation(scene.stage.time * 0.2), scene.stage.time, WorldWrap::NONE);
    }
    scene.emitters = vec![moving, Emitter::sparks().with_position([40.0, -20.0]).with_burst(12).with_start(1.8)];
}

fn floors(scene: &mut Scene) {
    let image = scene.pattern([24, 20], false);
    scene.cameras[0].position = [13.3, 0.2];
    scene.floors = vec![
        Floor::new(30.0, [0.4, 12.0]).with_image(image).with_tile([70.0, 0.9]),
        Floor::new(-45.0, [0.9, 3.0]).with_color(Color::rgba(250, 200, 20, 160)),
    ];
    scene.add([20.0, 20.0], 0.0, Sprite::solid(Color::WHITE, [20.0, 50.0]));
}

fn lake(scene: &mut Scene) {
    let sprite = Sprite::new(scene.pattern([12, 16], true)).with_size([50.0, 60.0]);
    let far = scene.stage.layers.add(Layer::new("far").with_depth(3.0)).expect("the name is new");
    scene.add([-30.0, -20.0], 0.0, sprite.with_layer(far));
    scene.add([20.0, -4.0], 0.3, sprite);
    scene.stage.time = 1.7;
    let water = Water::new(0.6).with_ripple(1.5).with_wavelength(90.0);
    scene.floors.push(Floor::new(20.0, [0.2, 9.0]).with_color(Color::rgb(10, 30, 70)).with_water(water));
}

fn pond(scene: &mut Scene) {
    scene.stage.layers[LayerId::MAP].water = Some(Water::new(0.7).with_ripple(1.5));
    let surface = Sprite::new(scene.pattern([8, 8], true)).with_size([120.0, 50.0]).with_layer(LayerId::MAP);
    scene.add([0.0, 25.0], 0.2, surface);
    let sprite = Sprite::new(scene.pattern([6, 8], false)).with_size([40.0, 45.0]);
    scene.add([-45.0, -25.0], 0.0, sprite);
    scene.add([20.0, -10.0], 0.0, sprite.with_anchor([0.5, 0.9]));
}

fn lights(scene: &mut Scene) {
    let wall = Sprite::new(scene.pattern([40, 30], false)).with_size([170.0, 100.0]).with_layer(LayerId::MAP);
    scene.add([0.0, 0.0], 0.0, wall);
    scene.add([-15.0, 4.0], 0.3, Sprite::solid(Color::rgba(200, 200, 200, 180), [12.0, 12.0]));
    scene.add([60.0, 40.0], 0.0, Sprite::solid(Color::WHITE, [12.0, 12.0]).with_blend(Blend::Unlit));
    scene.occluders = vec![1];
    scene.cameras[0].lens.ambient = DUSK;
    scene.lights = vec![
        Light::new(Color::rgb(255, 180, 90), 90.0).with_position([-45.0, -5.0]).with_shadows(true),
        Light::new(Color::rgb(90, 255, 120), 70.0).with_position([70.0, -50.0]).with_cone(0.8).with_direction(2.2),
        Light::new(Color::WHITE, 20.0).with_position([20.0, 35.0]).with_image(scene.pattern([8, 8], true)),
    ];
}

fn light_in_depth(scene: &mut Scene) {
    floors(scene);
    scene.stage.time = 3.0;
    scene.weather.push(Weather::snow().with_count(900.0));
    scene.cameras[0].lens.ambient = DUSK;
    scene.lights.push(Light::new(Color::rgb(255, 180, 90), 80.0).with_position([20.0, 10.0]).with_reach(0.8));
}

fn color_table(scene: &mut Scene) {
    blends(scene);
    let table = ColorTable::new(11, |[red, green, blue]| [0.2 + 0.8 * blue * red, 1.0 - green, (red + blue) / 2.0]);
    scene.cameras[0].lens.grade.table = Some(scene.stage.color_tables.add(table));
}

fn masked(scene: &mut Scene, mask: fn(LayerId) -> LayerMask) {
    sprites(scene);
    let stencil = Sprite::new(scene.pattern([8, 8], true)).with_size([110.0, 70.0]).with_layer(LayerId::EFFECT);
    scene.add([-10.0, 0.0], 0.5, stencil);
    scene.stage.layers[LayerId::ACTOR].mask = Some(mask(LayerId::EFFECT));
}

fn camera_image(scene: &mut Scene) {
    solids(scene);
    let image = scene.stage.textures.add_target([48, 40]).expect("the image is small");
    let mut small = Camera::default().with_zoom(0.3);
    (small.target, small.background) = (Some(image), Some(Color::BLACK));
    scene.cameras.push(small);
    scene.add([-45.0, 30.0], 0.0, Sprite::new(image).with_layer(LayerId::EFFECT));
}
