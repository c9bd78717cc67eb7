//! Rippling water and a palette swap, each a few lines of WGSL. Space changes the middle flower's colours.

use multiplane::{
    Camera, Color, Filter, Layer, Material, Scaling, Sprite, Transform,
    app::{App, HecsGame, KeyCode, RendererChoice, Settings},
};

/// The water shader. `parameters[0]` is the water's colour, and its alpha is the strength of the tint.
const WATER_WGSL: &str = "
fn material(fragment: Fragment) -> vec4f {
    let wave = sin(fragment.position.y * 1.7 - fragment.time * 3.0);
    let mirrored = image(fragment.uv + vec2(wave * 0.9 / fragment.size.x, 0.0));
    let water = parameters[0];
    return vec4(mix(mirrored.rgb, water.rgb * mirrored.a, water.a), mirrored.a);
}";

/// The palette-swap shader. The parameters come in pairs: a colour in the art, and the colour that replaces it.
const PALETTE_WGSL: &str = "
fn material(fragment: Fragment) -> vec4f {
    let texel = image(fragment.uv);
    for (var pair = 0; pair < 4; pair += 2) {
        if distance(texel, parameters[pair]) < 0.01 {
            return parameters[pair + 1];
        }
    }
    return texel;
}";

const PETAL: Color = Color::rgb(240, 90, 110);
const HEART: Color = Color::rgb(255, 215, 90);
const FLOWER: [&str; 12] = [
    "...........", "....ppp....", "..ppppppp..", "..pphhhpp..", "..pphhhpp..", "..ppppppp..", "....ppp....",
    ".....g..gg.", ".gg..g.gg..", "..gg.ggg...", "...ggg.....", ".....g.....",
];

fn parameter(color: Color) -> [f32; 4] {
    <[u8; 4]>::from(color).map(|level| f32::from(level) / 255.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = HecsGame::new();
    let HecsGame { world, stage, .. } = &mut game;
    stage.background = Color::rgb(250, 220, 180);
    stage.filter = Filter::Nearest;
    let water = Material::new("water", WATER_WGSL).with_parameters([parameter(Color::rgba(40, 100, 160, 120))]);
    let swaps = [PETAL, Color::rgb(120, 110, 240), HEART, Color::WHITE].map(parameter);
    let water = stage.materials.add(water);
    let palette = stage.materials.add(Material::new("palette", PALETTE_WGSL).with_parameters(swaps));

    let texel = |letter: char| match letter {
        'p' => PETAL,
        'h' => HEART,
        'g' => Color::rgb(60, 140, 90),
        _ => Color::TRANSPARENT,
    };
    let texels: Vec<u8> = FLOWER.concat().chars().flat_map(|letter| <[u8; 4]>::from(texel(letter))).collect();
    let flower = Sprite::new(stage.textures.add([11, 12], &texels)?).with_anchor([0.5, 1.0]);
    let lake = stage.layers.add(Layer::new("lake"))?;
    let reflections = stage.layers.add(Layer::new("reflections").with_material(water))?;
    world.spawn((Transform::at([0.0, 20.0]), Sprite::solid(Color::rgb(70, 130, 185), [400.0, 40.0]).with_layer(lake)));
    for x in [-16.0, 0.0, 16.0] {
        world.spawn((Transform::at([x, 0.0]), if x == 0.0 { flower.with_material(palette) } else { flower }));
        world.spawn((Transform::at([x, 0.0]), flower.with_flip([false, true]).with_layer(reflections)));
    }
    world.spawn((Camera::default().with_scaling(Scaling::FixedHeight(36.0)),));

    game.on_step(move |_world, stage, context| {
        if let Some(palette) = stage.materials.get_mut(palette).filter(|_| context.input().pressed(KeyCode::Space)) {
            palette.parameters[1][..3].rotate_left(1);
        }
    });
    // The GPU renderer is forced, because the CPU renderer (the default without a hardware GPU) ignores materials.
    Ok(App::new(Settings::new("Materials").with_renderer(RendererChoice::Gpu))?.run(game)?)
}
