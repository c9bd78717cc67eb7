// One instance is one 32-byte Quad, drawn as a triangle strip of four vertices.
// Vertex entries: place, and place_moved for a draw with an offset.
// Fragment entries: fill, nearest and linear. They give premultiplied colour.

// True if the target blends in linear light, as an sRGB or a float format does.
override LINEAR_TARGET: bool = false;
// True if sampling gives linear light, as it does from a host's sRGB texture.
override LINEAR_SOURCE: bool = false;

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

const SOLID = 1u;
const FLIP = vec2u(2u, 4u);
const CONTINUES = vec4u(8u, 16u, 32u, 64u);
const SILHOUETTE = 128u;
const RADIANS_PER_STEP = 6.283185307179586 / 65536.0;
// A pixel centre that lies exactly between two texels takes the later one, whichever way the arithmetic rounds.
const TIE_BREAK = 1.0 / 256.0;

// The fragment shader computes its texel from the pixel's position, and does not interpolate it. Each device rounds
// vertex positions in its own way, so interpolated texels would make nearest sampling uneven.
struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) texels_per_pixel: vec4f,
    // xy is the texel at pixel (0, 0). z is not 0 for a solid quad, and w for a silhouette.
    @location(2) @interpolate(flat, either) origin_and_flags: vec4f,
    // The least and greatest texel centres that may be sampled.
    @location(3) @interpolate(flat, either) limits: vec4f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, quad: Quad) -> VertexOutput {
    return corner_of(quad, vertex);
}

// Each draw has four vertices of its own, which all hold its offset. Choosing them costs less than binding a uniform.
@vertex
fn place_moved(@builtin(vertex_index) vertex: u32, quad: Quad, @location(4) offset: vec2f) -> VertexOutput {
    return corner_of(Quad(quad.rect + offset.xyxy, quad.source, quad.color, quad.angle_and_flags), vertex & 3u);
}

fn corner_of(quad: Quad, vertex: u32) -> VertexOutput {
    let flags = quad.angle_and_flags.y;
    var corner = select(quad.rect.xy, quad.rect.zw, vec2((vertex & 1u) != 0u, vertex > 1u));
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

    // The rest inverts that mapping, to get from a pixel to a texel.
    let source = vec4f(quad.source);
    let direction = select(vec2(1.0), vec2(-1.0), (vec2(flags) & FLIP) != vec2(0u));
    let axes = to_pixels * rotation;
    let across = axes[0] * (quad.rect.z - quad.rect.x);
    let down = axes[1] * (quad.rect.w - quad.rect.y);
    let scale = (source.zw - source.xy) * direction / (across.x * down.y - across.y * down.x);
    let per_pixel = mat2x2f(vec2(down.y, -across.y) * scale, vec2(-down.x, across.x) * scale);
    let origin = (source.xy + source.zw) * 0.5 - per_pixel * (to_pixels * middle + draw.translation);
    let inset = select(vec4(0.5), vec4(-0.5), (vec4(flags) & CONTINUES) != vec4(0u));

    return VertexOutput(
        vec4(pixel / draw.target_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0),
        quad.color,
        vec4(per_pixel[0], per_pixel[1]),
        vec4(origin, f32(flags & SOLID), f32(flags & SILHOUETTE)),
        source + inset * vec4(1.0, 1.0, -1.0, -1.0),
    );
}

@fragment
fn fill(quad: VertexOutput) -> @location(0) vec4f {
    return to_target_space(quad.color);
}

@fragment
fn nearest(quad: VertexOutput) -> @location(0) vec4f {
    return shade(quad, textureLoad(page, vec2i(texel_at(quad, quad.position.xy + TIE_BREAK)), 0));
}

@fragment
fn linear(quad: VertexOutput) -> @location(0) vec4f {
    let uv = texel_at(quad, quad.position.xy) / vec2f(textureDimensions(page));
    return shade(quad, textureSampleLevel(page, bilinear, uv, 0.0));
}

fn texel_at(quad: VertexOutput, pixel: vec2f) -> vec2f {
    let texel = quad.origin_and_flags.xy + quad.texels_per_pixel.xy * pixel.x + quad.texels_per_pixel.zw * pixel.y;
    return min(max(texel, quad.limits.xy), quad.limits.zw);
}

fn shade(quad: VertexOutput, sampled: vec4f) -> vec4f {
    var texel = sampled;
    if LINEAR_SOURCE {
        let light = unpremultiply(texel);
        let encoded = select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
        texel = vec4(encoded * texel.a, texel.a);
    }
    texel = select(texel, texel.aaaa, quad.origin_and_flags.w != 0.0);
    return to_target_space(select(texel, vec4(1.0), quad.origin_and_flags.z != 0.0) * quad.color);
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
