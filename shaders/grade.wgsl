// Tones a finished picture, pixel for pixel. The renderer joins quad.wgsl and this file into one module, and
// `place_linear` places the picture's quad. Core's frame/grading.rs explains the fields and the constants.

struct Toning {
    middle: vec2f,
    // 1 over the distance from the middle to a corner, on each axis.
    to_corner: vec2f,
    glow: f32,
    vignette: f32,
    // The levels of each channel in the colour table, or 0 for no table.
    side: f32,
}

@group(3) @binding(0) var<uniform> toning: Toning;

const GLOW_RANGE = vec2(0.6, 1.0);
const VIGNETTE_RANGE = vec2(0.35, 1.0);
const TABLE_COLUMNS = 8.0;

@fragment
fn tone(quad: LinearVertex) -> @location(0) vec4f {
    var color = textureLoad(page, vec2i(quad.position.xy), 0);
    if toning.glow > 0.0 {
        let brightest = max(max(color.r, color.g), color.b);
        color = min(color * (toning.glow * smoothstep(GLOW_RANGE.x, GLOW_RANGE.y, brightest)), vec4(1.0));
    }
    if toning.side > 0.0 {
        let level = min(unpremultiply(color), vec3(1.0)) * (toning.side - 1.0);
        let slice = min(floor(level.b), toning.side - 2.0);
        color = vec4(mix(in_slice(level.rg, slice), in_slice(level.rg, slice + 1.0), level.b - slice) * color.a, color.a);
    }
    let distance = length((quad.position.xy - toning.middle) * toning.to_corner);
    let kept = 1.0 - toning.vignette * smoothstep(VIGNETTE_RANGE.x, VIGNETTE_RANGE.y, distance);
    return finish(vec4(color.rgb * kept, color.a), quad.position.xy);
}

fn in_slice(level: vec2f, slice: f32) -> vec3f {
    let row = floor(slice / TABLE_COLUMNS);
    let texel = vec2(slice - row * TABLE_COLUMNS, row) * toning.side + level + 0.5;
    return textureSampleLevel(companion, bilinear, texel / vec2f(textureDimensions(companion)), 0.0).rgb;
}
