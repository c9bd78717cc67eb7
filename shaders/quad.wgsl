// Draws a frame's quads. Each instance is one 32-byte Quad, drawn as a triangle strip of four vertices. The vertex
// entry points are `place`, and `place_with_extras` for a draw that has an offset, fog or a clip. The fragment entry
// points are `fill`, `nearest`, `linear` and `mean`, which needs MEAN set. All return premultiplied colour.

// True if the target blends in linear light, as an sRGB or a float format does.
override LINEAR_TARGET: bool = false;
// True if sampling gives linear light, as it does from a host's sRGB texture.
override LINEAR_SOURCE: bool = false;
// True if a pixel is the mean of the texels under it, as with Filter::Linear and Filter::Sharp.
override MEAN: bool = false;
override SHARP: bool = false;
// The number of mipmap levels that the texture has, not counting the full-size level.
override MIPMAPS: u32 = 0u;
override FOG: bool = false;
override CLIP: bool = false;

struct Draw {
    x_axis: vec2f,
    y_axis: vec2f,
    translation: vec2f,
    target_size: vec2f,
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

struct Quad {
    @location(0) rect: vec4f,
    @location(1) source: vec4u,
    @location(2) color: vec4f,
    @location(3) angle_and_flags: vec2u,
}

// Per-draw values, passed as vertex data. Each draw has its own four vertices, which all hold the same values, because
// selecting vertices costs less than binding a uniform.
struct Extras {
    @location(4) offset: vec2f,
    @location(5) origin: vec2f,
    @location(6) fog: vec4f,
    @location(7) clip: vec3f,
}

const SOLID = 1u;
const FLIP = vec2u(2u, 4u);
const CONTINUES = vec4u(8u, 16u, 32u, 64u);
const SILHOUETTE = 128u;
const RADIANS_PER_STEP = 6.283185307179586 / 65536.0;
// A small bias, so that a pixel centre exactly between two texels takes the later texel despite rounding errors.
const TIE_BREAK = 1.0 / 256.0;
// The most samples for one pixel, and the tolerance on a footprint's size. The CPU renderer's footprint.rs has the same
// two constants, and explains their values.
const MOST_TAPS = 8.0;
const SLACK = 1.0 / 64.0;

// The fragment shader computes its texel from the pixel's position, and does not interpolate it. Each device rounds
// vertex positions in its own way, so interpolated texels would make nearest sampling uneven.
struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) texels_per_pixel: vec4f,
    // xy is the texel coordinate at pixel (0, 0). z is nonzero for a solid quad, and w is nonzero for a silhouette.
    @location(2) @interpolate(flat, either) origin_and_flags: vec4f,
    // The least and greatest texel centres that may be sampled.
    @location(3) @interpolate(flat, either) limits: vec4f,
    // xy is the size of the box of texels that a pixel covers. z is the mipmap level that all texel coordinates refer
    // to.
    @location(4) @interpolate(flat, either) footprint: vec3f,
    @location(5) @interpolate(flat, either) fog: vec4f,
    @location(6) @interpolate(flat, either) clip: vec3f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, quad: Quad) -> VertexOutput {
    return corner_of(quad, vertex, Extras());
}

@vertex
fn place_with_extras(@builtin(vertex_index) vertex: u32, quad: Quad, extras: Extras) -> VertexOutput {
    return corner_with_extras(quad, vertex, extras);
}

fn corner_with_extras(quad: Quad, vertex: u32, extras: Extras) -> VertexOutput {
    return corner_of(Quad(quad.rect + extras.offset.xyxy, quad.source, quad.color, quad.angle_and_flags), vertex, extras);
}

// Returns whether a vertex is on the quad's right side, and whether it is on the quad's bottom side.
fn sides_of(vertex: u32) -> vec2<bool> {
    return (vec2(vertex) & vec2(1u, 2u)) != vec2(0u);
}

fn corner_of(quad: Quad, vertex: u32, extras: Extras) -> VertexOutput {
    let flags = quad.angle_and_flags.y;
    var corner = select(quad.rect.xy, quad.rect.zw, sides_of(vertex));
    let middle = (quad.rect.xy + quad.rect.zw) * 0.5;
    var rotation = mat2x2f(1.0, 0.0, 0.0, 1.0);
    // Rotating by 0 would add rounding errors, and could open gaps between neighbouring tiles.
    if quad.angle_and_flags.x != 0u {
        // The angle is sign-extended to -pi..pi, where sin and cos are accurate.
        let angle = f32((i32(quad.angle_and_flags.x) ^ 32768) - 32768) * RADIANS_PER_STEP;
        rotation = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
        corner = middle + rotation * (corner - middle);
    }
    let to_pixels = mat2x2f(draw.x_axis, draw.y_axis);
    let pixel = to_pixels * corner + draw.translation;

    // The rest of the function inverts the mapping from quad to pixels, so that a fragment can find its texel.
    let source = vec4f(quad.source);
    let direction = select(vec2(1.0), vec2(-1.0), (vec2(flags) & FLIP) != vec2(0u));
    let axes = to_pixels * rotation;
    let across = axes[0] * (quad.rect.z - quad.rect.x);
    let down = axes[1] * (quad.rect.w - quad.rect.y);
    let scale = (source.zw - source.xy) * direction / (across.x * down.y - across.y * down.x);
    let per_pixel = mat2x2f(vec2(down.y, -across.y) * scale, vec2(-down.x, across.x) * scale);
    let origin = (source.xy + source.zw) * 0.5 - per_pixel * (to_pixels * middle + draw.translation);
    let inset = select(vec4(0.5), vec4(-0.5), (vec4(flags) & CONTINUES) != vec4(0u));

    var output = VertexOutput(
        vec4(pixel / draw.target_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0),
        quad.color,
        vec4(per_pixel[0], per_pixel[1]),
        vec4(origin, f32(flags & SOLID), f32(flags & SILHOUETTE)),
        source + inset * vec4(1.0, 1.0, -1.0, -1.0),
        vec3(1.0, 1.0, 0.0),
        extras.fog,
        extras.clip,
    );
    if MEAN {
        output.footprint = footprint_of(sqrt(per_pixel[0] * per_pixel[0] + per_pixel[1] * per_pixel[1]), source);
        if output.footprint.z > 0.0 {
            let shrink = exp2(-output.footprint.z);
            output.texels_per_pixel *= shrink;
            output.origin_and_flags *= vec4(shrink, shrink, 1.0, 1.0);
            output.limits = whole_texels(source * shrink) + vec4(0.5, 0.5, -0.5, -0.5);
        }
    }
    return output;
}

// The mipmap texels that lie wholly inside `source`. A texel that straddles the edge includes part of a neighbouring
// image, so it is never read.
fn whole_texels(source: vec4f) -> vec4f {
    return vec4(ceil(source.xy), floor(source.zw));
}

fn taps_for(size: vec2f) -> vec2f {
    return max(ceil(size - SLACK), vec2(1.0));
}

fn footprint_of(texels_per_pixel: vec2f, source: vec4f) -> vec3f {
    var size = texels_per_pixel;
    if !SHARP {
        size = max(size - 1.0, vec2(max(min(size.x, size.y), 1.0)));
    }
    var level = 0u;
    var shrunk = source;
    var taps = taps_for(size);
    while taps.x * taps.y > MOST_TAPS {
        shrunk *= 0.5;
        let whole = whole_texels(shrunk);
        if level == MIPMAPS || any(whole.zw <= whole.xy) {
            size = min(size, vec2(min(floor((MOST_TAPS + 1.5) / min(min(taps.x, taps.y), 3.0)), MOST_TAPS)));
            break;
        }
        size = max(size * 0.5, vec2(1.0));
        taps = taps_for(size);
        level++;
    }
    return vec3(clamp(size, vec2(SLACK / 4.0), taps_for(size)), f32(level));
}

@fragment
fn fill(quad: VertexOutput) -> @location(0) vec4f {
    return finished(quad, quad.color);
}

@fragment
fn nearest(quad: VertexOutput) -> @location(0) vec4f {
    return shade(quad, picture_of(quad, nearest_texel(quad, texel_at(quad, quad.position.xy + TIE_BREAK))));
}

@fragment
fn linear(quad: VertexOutput) -> @location(0) vec4f {
    let uv = held_inside(quad, texel_at(quad, quad.position.xy)) / vec2f(textureDimensions(page));
    return shade(quad, picture_of(quad, textureSampleLevel(page, bilinear, uv, 0.0)));
}

@fragment
fn mean(quad: VertexOutput) -> @location(0) vec4f {
    return shade(quad, picture_of(quad, mean_around(quad, texel_at(quad, quad.position.xy))));
}

fn texel_at(quad: VertexOutput, pixel: vec2f) -> vec2f {
    return quad.origin_and_flags.xy + quad.texels_per_pixel.xy * pixel.x + quad.texels_per_pixel.zw * pixel.y;
}

fn held_inside(quad: VertexOutput, texel: vec2f) -> vec2f {
    return min(max(texel, quad.limits.xy), quad.limits.zw);
}

fn nearest_texel(quad: VertexOutput, texel: vec2f) -> vec4f {
    return textureLoad(page, vec2i(held_inside(quad, texel)), 0);
}

// Averages the texels in a pixel's footprint. The footprint is cut into parts no larger than a texel. A part overlaps
// at most two texels on each axis, so one bilinear sample at the right place gives the part's mean.
fn mean_around(quad: VertexOutput, middle: vec2f) -> vec4f {
    let taps = taps_for(quad.footprint.xy);
    let part = quad.footprint.xy / taps;
    let first = middle + (part - quad.footprint.xy) * 0.5;
    let to_uv = 1.0 / vec2f(textureDimensions(page) >> vec2(u32(quad.footprint.z)));
    let count = min(taps.x * taps.y, MOST_TAPS + 1.0);
    var sum = vec4(0.0);
    for (var index = 0.5; index < count; index += 1.0) {
        let row = floor(index / taps.x);
        let at = first + vec2(index - 0.5 - row * taps.x, row) * part;
        let edge = round(at);
        let tap = edge + clamp((at - edge) / part, vec2(-0.5), vec2(0.5));
        sum += textureSampleLevel(page, bilinear, held_inside(quad, tap) * to_uv, quad.footprint.z);
    }
    return sum / count;
}

// Converts a sampled texel to the quad's colour before tinting, in premultiplied sRGB. A solid quad gives white.
fn picture_of(quad: VertexOutput, sampled: vec4f) -> vec4f {
    var texel = sampled;
    if LINEAR_SOURCE {
        let light = unpremultiply(texel);
        let encoded = select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
        texel = vec4(encoded * texel.a, texel.a);
    }
    return select(texel, vec4(1.0), quad.origin_and_flags.z != 0.0);
}

fn shade(quad: VertexOutput, picture: vec4f) -> vec4f {
    let shown = select(picture, picture.aaaa, quad.origin_and_flags.w != 0.0);
    return finished(quad, shown * quad.color);
}

fn finished(quad: VertexOutput, tinted: vec4f) -> vec4f {
    var color = tinted;
    if FOG {
        color = vec4(mix(color.rgb, quad.fog.rgb * color.a, quad.fog.a), color.a);
    }
    // A clipped fragment is made transparent, which changes nothing in any blend mode.
    if CLIP && dot(quad.clip, vec3(quad.position.xy, 1.0)) <= 0.0 {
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
