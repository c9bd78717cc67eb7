// Colours a band of a floor, or of a reflection. The renderer joins quad.wgsl and this file into one module, and
// `place_linear` places the band's quad. Core's frame/floor.rs explains the fields, and the CPU renderer's
// floor_sampler.rs takes the same steps.

struct Shading {
    tint: vec4f,
    fog: vec4f,
    limits: vec4f,
    origin: vec2f,
    scale: vec2f,
    texels: vec2f,
    depth: vec2f,
    fade: vec2f,
    height: f32,
    fog_density: f32,
    focus: f32,
    blur: f32,
    ripple: f32,
    clock: f32,
}

@group(3) @binding(0) var<uniform> shading: Shading;

const FARTHEST = 1e9;
const BLUR_VARIANCE = 5.0;

// The part of the floor that a pixel shows.
struct Spot {
    // The pixel's position in quad coordinates.
    point: vec2f,
    distance: f32,
    depth: f32,
}

fn spot_at(pixel: vec2f) -> Spot {
    let point = point_at(pixel);
    let distance = select(min(abs(shading.height) / max(abs(point.y), 1e-9), FARTHEST), 1.0, shading.height == 0.0);
    return Spot(point, distance, max(distance * shading.depth.x + shading.depth.y, 1e-6));
}

@fragment
fn floor_color(quad: LinearVertex) -> @location(0) vec4f {
    return shade_floor(vec4(1.0), spot_at(quad.position.xy), quad.position.xy);
}

@fragment
fn floor_image(quad: LinearVertex) -> @location(0) vec4f {
    let spot = spot_at(quad.position.xy);
    let sigma = shading.blur * (shading.focus - 1.0 / spot.depth);
    let spread = sqrt(1.0 + BLUR_VARIANCE * sigma * sigma);
    // The change of distance from one unit of y to the next, over the distance.
    let slope = 1.0 / max(abs(spot.point.y), 1e-9);
    let shear = spot.point.x * slope;
    let pixel = spread * inverseSqrt(dot(settings.x_axis, settings.x_axis));
    let footprint =
        vec2(sqrt(1.0 + shear * shear), slope) * abs(shading.scale) * shading.texels * (spot.distance * pixel);

    var texel = fract(shading.origin + vec2(spot.point.x, 1.0) * spot.distance * shading.scale) * shading.texels;
    if DRAW_FILTER != LINEAR {
        let crisp = select(0.0, 1.0 / spread, DRAW_FILTER == NEAREST);
        let width = select(vec2(1.0), max(footprint * (1.0 - crisp), vec2(1e-3)), footprint < vec2(1.0));
        let edge = floor(texel + 0.5);
        texel = edge + clamp((texel - edge) / width, vec2(-0.5), vec2(0.5));
    }
    let uv = texel / shading.texels;
    let last = floor(rough_log2(shading.texels));
    let level = min(rough_log2(max(footprint, vec2(1.0))), last);
    let sharper = floor(level);
    let softer = min(sharper + 1.0, last);
    let part = level - sharper;
    let first = place_in_level(uv, sharper);
    let second = place_in_level(uv, softer);
    let upper = mix(sample_at(first), sample_at(vec2(second.x, first.y)), part.x);
    let lower = mix(sample_at(vec2(first.x, second.y)), sample_at(second), part.x);
    return shade_floor(mix(upper, lower, part.y), spot, quad.position.xy);
}

@fragment
fn floor_mirror(quad: LinearVertex) -> @location(0) vec4f {
    let spot = spot_at(quad.position.xy);
    let along = select(rough_log2(vec2(spot.depth)).x, spot.point.y, shading.height == 0.0);
    let at = shading.origin + vec2(spot.point.x * spot.distance, along) * shading.scale;
    let bend = wave(at.x + 3.0 * at.y);
    let across = 0.6 * wave(8.0 * at.y + shading.clock + 0.3 * bend) + 0.4 * wave(19.0 * at.y - 2.0 * shading.clock + at.x);
    let down = 0.4 * wave(13.0 * at.y - shading.clock - 0.5 * bend);
    let shift = (settings.x_axis * across + settings.y_axis * down) * (shading.ripple / spot.distance);
    return shade_floor(sample_at(held_inside(shading.limits, quad.position.xy + shift)), spot, quad.position.xy);
}

// The base 2 logarithm, joined by straight lines between the powers of two. It is the same on every device.
fn rough_log2(number: vec2f) -> vec2f {
    return vec2f(bitcast<vec2i>(number) - vec2(127 << 23u)) / f32(1 << 23u);
}

fn place_in_level(uv: vec2f, level: vec2f) -> vec2f {
    let length = floor(shading.texels * vec2(halved(level.x), halved(level.y)));
    return 2.0 * (shading.texels - length + level) + 1.0 + uv * length;
}

fn sample_at(texel: vec2f) -> vec4f {
    return textureSampleLevel(page, bilinear, texel / settings.texture_size, 0.0);
}

fn shade_floor(picture: vec4f, spot: Spot, pixel: vec2f) -> vec4f {
    let color = lit(picture * shading.tint * vec4(settings.light.rgb, 1.0), pixel);
    let fog = shading.fog.a * (1.0 - exp(-shading.fog_density * max(spot.depth - 1.0, 0.0)));
    let fogged = vec4(mix(color.rgb, shading.fog.rgb * color.a, fog), color.a);
    return finish(fogged * smoothstep(0.0, 1.0, spot.point.y * shading.fade.x + shading.fade.y), pixel);
}
