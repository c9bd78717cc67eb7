// Draws a frame's quads. Each instance is one 32-byte Quad, drawn as a triangle strip of four vertices. All fragment
// entry points return premultiplied colour.
//
// | Filter     | Vertex entry point | Fragment entry point |
// | Linear     | place_linear       | linear               |
// | Nearest    | place_exactly      | nearest              |
// | Sharp      | place_exactly      | sharp                |
// | No texture | place_linear       | fill                 |

// True if the target blends in linear light, as an sRGB or a float format does.
override LINEAR_TARGET: bool = false;
// True if sampling gives linear light, as it does from a host's sRGB texture.
override LINEAR_SOURCE: bool = false;
// The draw's filter: NEAREST, LINEAR or SHARP.
override DRAW_FILTER: u32 = 0u;
override FOG: bool = false;
override CLIP: bool = false;
// 1 to multiply by the mask, -1 to multiply by its inverse, and 0 for no mask.
override READS_MASK: f32 = 0.0;
override READS_LIGHT: bool = false;

// The values that neighbouring draws mostly share.
struct Settings {
    x_axis: vec2f,
    y_axis: vec2f,
    translation: vec2f,
    target_size: vec2f,
    fog: vec4f,
    clip: vec3f,
    // The number of mipmap levels that the texture has, not counting the full-size level.
    mipmaps: f32,
    texture_size: vec2f,
    // The point of the layer that quad coordinates are measured from.
    origin: vec2f,
    // rgb is the ambient light. With a light map, rgb is white, and a is the light that the map's greatest value stands
    // for.
    light: vec4f,
    // A pixel's coordinates in the light atlas are the pixel times xy, plus zw.
    light_placement: vec4f,
    light_limits: vec4f,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
// A picture of the target's size, whose alpha multiplies each pixel.
@group(2) @binding(0) var mask: texture_2d<f32>;
@group(2) @binding(1) var light_atlas: texture_2d<f32>;
// The picture behind a material, or a colour table.
@group(2) @binding(2) var companion: texture_2d<f32>;

struct Quad {
    @location(0) rect: vec4f,
    @location(1) source: vec4u,
    @location(2) color: vec4f,
    @location(3) angle_and_flags: vec2u,
    // The draw's offset, which comes from a second vertex buffer. Each draw has its own four vertices there, because
    // selecting vertices costs less than binding a uniform.
    @location(4) offset: vec2f,
}

const NEAREST = 0u;
const LINEAR = 1u;
const SHARP = 2u;
const SOLID = 1u;
const FLIP = vec2u(2u, 4u);
const CONTINUES = vec4u(8u, 16u, 32u, 64u);
const SILHOUETTE = 128u;
const RADIANS_PER_STEP = 6.283185307179586 / 65536.0;
// A small bias, so that a pixel centre exactly between two texels takes the later texel despite rounding errors.
const TIE_BREAK = 1.0 / 256.0;
// The CPU renderer's footprint.rs has the same four constants, and explains their values.
const MOST_TAPS = 8.0;
const SLACK = 1.0 / 64.0;
const MOST_EVEN_SHRINK = 1.63;
const MOST_UNEVEN_SHRINK = 4.07;

// One corner of a quad, and where the whole quad lies. All values are in pixels.
struct Corner {
    position: vec4f,
    middle: vec2f,
    // The quad's top edge and left edge, as vectors.
    across: vec2f,
    down: vec2f,
}

// Returns whether a vertex is on the quad's right side, and whether it is on the quad's bottom side.
fn sides_of(vertex: u32) -> vec2<bool> {
    return (vec2(vertex) & vec2(1u, 2u)) != vec2(0u);
}

fn flips_of(quad: Quad) -> vec2<bool> {
    return (vec2(quad.angle_and_flags.y) & FLIP) != vec2(0u);
}

// Returns 1 for a solid quad, -1 for a silhouette, and otherwise 0.
fn kind_of(quad: Quad) -> f32 {
    let flags = quad.angle_and_flags.y;
    return select(-f32((flags & SILHOUETTE) != 0u), 1.0, (flags & SOLID) != 0u);
}

// A quad's tint under the ambient light. A silhouette is a flash, which shines by itself.
fn tint_of(quad: Quad) -> vec4f {
    return quad.color * vec4(select(settings.light.rgb, vec3(1.0), kind_of(quad) < 0.0), 1.0);
}

fn corner_of(quad: Quad, vertex: u32) -> Corner {
    let rect = quad.rect + quad.offset.xyxy;
    let middle = (rect.xy + rect.zw) * 0.5;
    var corner = select(rect.xy, rect.zw, sides_of(vertex));
    var rotation = mat2x2f(1.0, 0.0, 0.0, 1.0);
    // Rotating by 0 would add rounding errors, and could open gaps between neighbouring tiles.
    if quad.angle_and_flags.x != 0u {
        // The angle is sign-extended to -pi..pi, where sin and cos are accurate.
        let angle = f32((i32(quad.angle_and_flags.x) ^ 32768) - 32768) * RADIANS_PER_STEP;
        rotation = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
        corner = middle + rotation * (corner - middle);
    }
    let to_pixels = mat2x2f(settings.x_axis, settings.y_axis);
    let pixel = to_pixels * corner + settings.translation;
    let axes = to_pixels * rotation;
    return Corner(
        vec4(pixel / settings.target_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0),
        to_pixels * middle + settings.translation,
        axes[0] * (rect.z - rect.x),
        axes[1] * (rect.w - rect.y),
    );
}

// Converts a pixel to quad coordinates. The transform only rotates, mirrors and scales, so its inverse is its transpose
// divided by the squared scale.
fn point_at(pixel: vec2f) -> vec2f {
    let turned_back = (pixel - settings.translation) * mat2x2f(settings.x_axis, settings.y_axis);
    return turned_back / dot(settings.x_axis, settings.x_axis);
}

// A wave from -1 to 1 with a period of 1, made of parabolas. Unlike a sine, the wave is the same on every device.
fn wave(phase: f32) -> f32 {
    let swing = fract(phase) * 2.0 - 1.0;
    return 4.0 * swing * (1.0 - abs(swing));
}

// The mipmap texels that lie wholly inside `source`. A texel that straddles the edge includes part of a neighbouring
// image, so it is never read.
fn whole_texels(source: vec4f) -> vec4f {
    return vec4(ceil(source.xy), floor(source.zw));
}

fn has_whole_texel(source: vec4f) -> bool {
    let whole = whole_texels(source);
    return all(whole.xy < whole.zw);
}

// 2 to the power of minus a whole number. The function `exp2` need not be exact.
fn halved(times: f32) -> f32 {
    return bitcast<f32>((127u - u32(times)) << 23u);
}

// The least and greatest texel centres of a mipmap level that a quad may sample.
fn limits_of(quad: Quad, level: f32) -> vec4f {
    let continues = (vec4(select(0u, quad.angle_and_flags.y, level == 0.0)) & CONTINUES) != vec4(0u);
    let inset = select(vec4(0.5), vec4(-0.5), continues);
    return whole_texels(vec4f(quad.source) * halved(level)) + inset * vec4(1.0, 1.0, -1.0, -1.0);
}

fn level_size(level: f32) -> vec2f {
    return floor(settings.texture_size * halved(level));
}

// The mipmap level from which the linear filter takes its one sample.
fn linear_level(texels_per_pixel: vec2f, source: vec4f) -> f32 {
    let least = min(texels_per_pixel.x, texels_per_pixel.y);
    let most = max(texels_per_pixel.x, texels_per_pixel.y);
    let wanted = 2.0 * max(least / MOST_EVEN_SHRINK, most / MOST_UNEVEN_SHRINK);
    let shrink = max(min(wanted, min(source.z - source.x, source.w - source.y)), 1.0);
    let level = min(f32(bitcast<u32>(shrink) >> 23u) - 127.0, settings.mipmaps);
    return select(max(level - 1.0, 0.0), level, has_whole_texel(source * halved(level)));
}

// The input of the linear filter, which is as small as it can be because nearly all pixels take this path.
struct LinearVertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) uv_limits: vec4f,
    @location(2) @interpolate(flat, either) level_and_kind: vec2f,
    @location(3) uv: vec2f,
}

@vertex
fn place_linear(@builtin(vertex_index) vertex: u32, quad: Quad) -> LinearVertex {
    return linear_vertex(quad, vertex);
}

fn linear_vertex(quad: Quad, vertex: u32) -> LinearVertex {
    let corner = corner_of(quad, vertex);
    let source = vec4f(quad.source);
    let level = linear_level((source.zw - source.xy) / vec2(length(corner.across), length(corner.down)), source);
    let to_uv = 1.0 / level_size(level);
    let texel = select(source.xy, source.zw, sides_of(vertex) != flips_of(quad)) * halved(level);
    return LinearVertex(
        corner.position, tint_of(quad), limits_of(quad, level) * to_uv.xyxy, vec2(level, kind_of(quad)), texel * to_uv,
    );
}

@fragment
fn linear(quad: LinearVertex) -> @location(0) vec4f {
    let sampled = textureSampleLevel(page, bilinear, held_inside(quad.uv_limits, quad.uv), quad.level_and_kind.x);
    let kind = quad.level_and_kind.y;
    return shade(picture_of(sampled, kind), kind, quad.color, quad.position.xy);
}

@fragment
fn fill(quad: LinearVertex) -> @location(0) vec4f {
    return shade(vec4(1.0), 1.0, quad.color, quad.position.xy);
}

// The input of the filters that compute a texel from the pixel's position. Each device rounds vertex positions in its
// own way, so interpolated texels would make pixel art uneven.
struct ExactVertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) texels_per_pixel: vec4f,
    // xy is the texel coordinate at pixel (0, 0), and z is the result of `kind_of`.
    @location(2) @interpolate(flat, either) origin_and_kind: vec3f,
    // The least and greatest texel centres that may be sampled.
    @location(3) @interpolate(flat, either) limits: vec4f,
    // xy is the size of the box of texels that a pixel covers. z is the mipmap level that all texel coordinates refer
    // to.
    @location(4) @interpolate(flat, either) footprint: vec3f,
}

@vertex
fn place_exactly(@builtin(vertex_index) vertex: u32, quad: Quad) -> ExactVertex {
    return exact_vertex(quad, vertex);
}

// Inverts the mapping from quad to pixels, so that a fragment can find its texel.
fn exact_vertex(quad: Quad, vertex: u32) -> ExactVertex {
    let corner = corner_of(quad, vertex);
    let across = corner.across;
    let down = corner.down;
    let source = vec4f(quad.source);
    let direction = select(vec2(1.0), vec2(-1.0), flips_of(quad));
    let scale = (source.zw - source.xy) * direction / (across.x * down.y - across.y * down.x);
    let per_pixel = mat2x2f(vec2(down.y, -across.y) * scale, vec2(-down.x, across.x) * scale);
    let origin = (source.xy + source.zw) * 0.5 - per_pixel * corner.middle;

    let size = sqrt(per_pixel[0] * per_pixel[0] + per_pixel[1] * per_pixel[1]);
    var footprint = vec3(1.0, 1.0, 0.0);
    if DRAW_FILTER == SHARP {
        footprint = footprint_of(size, source);
    } else if DRAW_FILTER == LINEAR {
        footprint.z = linear_level(size, source);
    }
    let shrink = halved(footprint.z);
    return ExactVertex(
        corner.position,
        tint_of(quad),
        vec4(per_pixel[0], per_pixel[1]) * shrink,
        vec3(origin * shrink, kind_of(quad)),
        limits_of(quad, footprint.z),
        footprint,
    );
}

fn taps_for(size: vec2f) -> vec2f {
    return max(ceil(size - SLACK), vec2(1.0));
}

fn footprint_of(texels_per_pixel: vec2f, source: vec4f) -> vec3f {
    var size = texels_per_pixel;
    var level = 0.0;
    var taps = taps_for(size);
    while taps.x * taps.y > MOST_TAPS {
        if level == settings.mipmaps || !has_whole_texel(source * halved(level + 1.0)) {
            size = min(size, vec2(min(floor((MOST_TAPS + 1.5) / min(min(taps.x, taps.y), 3.0)), MOST_TAPS)));
            break;
        }
        size = max(size * 0.5, vec2(1.0));
        taps = taps_for(size);
        level += 1.0;
    }
    return vec3(clamp(size, vec2(SLACK / 4.0), taps_for(size)), level);
}

@fragment
fn nearest(quad: ExactVertex) -> @location(0) vec4f {
    let kind = quad.origin_and_kind.z;
    let texel = nearest_texel(quad, texel_at(quad, quad.position.xy + TIE_BREAK));
    return shade(picture_of(texel, kind), kind, quad.color, quad.position.xy);
}

@fragment
fn sharp(quad: ExactVertex) -> @location(0) vec4f {
    let kind = quad.origin_and_kind.z;
    let mean = mean_around(quad, texel_at(quad, quad.position.xy));
    return shade(picture_of(mean, kind), kind, quad.color, quad.position.xy);
}

fn texel_at(quad: ExactVertex, pixel: vec2f) -> vec2f {
    return quad.origin_and_kind.xy + quad.texels_per_pixel.xy * pixel.x + quad.texels_per_pixel.zw * pixel.y;
}

fn held_inside(limits: vec4f, point: vec2f) -> vec2f {
    return min(max(point, limits.xy), limits.zw);
}

fn nearest_texel(quad: ExactVertex, texel: vec2f) -> vec4f {
    return textureLoad(page, vec2i(held_inside(quad.limits, texel)), 0);
}

fn bilinear_at(quad: ExactVertex, texel: vec2f) -> vec4f {
    let uv = held_inside(quad.limits, texel) / level_size(quad.footprint.z);
    return textureSampleLevel(page, bilinear, uv, quad.footprint.z);
}

// Averages the texels in a pixel's footprint. The footprint is cut into parts no larger than a texel. A part overlaps
// at most two texels on each axis, so one bilinear sample at the right place gives the part's mean.
fn mean_around(quad: ExactVertex, middle: vec2f) -> vec4f {
    let taps = taps_for(quad.footprint.xy);
    let part = quad.footprint.xy / taps;
    let first = middle + (part - quad.footprint.xy) * 0.5;
    let count = min(taps.x * taps.y, MOST_TAPS + 1.0);
    var sum = vec4(0.0);
    for (var index = 0.5; index < count; index += 1.0) {
        let row = floor(index / taps.x);
        let at = first + vec2(index - 0.5 - row * taps.x, row) * part;
        let edge = round(at);
        sum += bilinear_at(quad, edge + clamp((at - edge) / part, vec2(-0.5), vec2(0.5)));
    }
    return sum / count;
}

// Converts a sampled texel to the quad's colour before tinting, in premultiplied sRGB. A solid quad gives white.
fn picture_of(sampled: vec4f, kind: f32) -> vec4f {
    var texel = sampled;
    if LINEAR_SOURCE {
        let light = unpremultiply(texel);
        let encoded = select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
        texel = vec4(encoded * texel.a, texel.a);
    }
    return select(texel, vec4(1.0), kind > 0.0);
}

// Tints and lights a pixel of the quad's picture, and then finishes it.
fn shade(picture: vec4f, kind: f32, tint: vec4f, pixel: vec2f) -> vec4f {
    return finish(select(lit(picture * tint, pixel), picture.a * tint, kind < 0.0), pixel);
}

fn lit(color: vec4f, pixel: vec2f) -> vec4f {
    if !READS_LIGHT {
        return color;
    }
    let uv = held_inside(settings.light_limits, pixel * settings.light_placement.xy + settings.light_placement.zw);
    let light = textureSampleLevel(light_atlas, bilinear, uv, 0.0).rgb * settings.light.a;
    return vec4(min(color.rgb * light, color.aaa), color.a);
}

// Fogs, masks and clips a pixel.
fn finish(shaded: vec4f, pixel: vec2f) -> vec4f {
    var color = shaded;
    if FOG {
        color = vec4(mix(color.rgb, settings.fog.rgb * color.a, settings.fog.a), color.a);
    }
    if READS_MASK != 0.0 {
        color *= 0.5 + READS_MASK * (textureLoad(mask, vec2i(pixel), 0).a - 0.5);
    }
    // A clipped fragment is made transparent, which changes nothing in any blend mode.
    if CLIP && dot(settings.clip, vec3(pixel, 1.0)) <= 0.0 {
        color = vec4(0.0);
    }
    return to_target_space(color);
}

fn to_target_space(color: vec4f) -> vec4f {
    if !LINEAR_TARGET {
        return color;
    }
    let encoded = unpremultiply(color);
    let light = select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
    return vec4(light * color.a, color.a);
}

fn unpremultiply(premultiplied: vec4f) -> vec3f {
    return premultiplied.rgb / max(premultiplied.a, 1e-6);
}
