// Copies a finished picture into a host's render target, pixel for pixel. The picture is the viewport's size.

// Whether the picture holds sRGB values and the target takes linear light.
override DECODES: bool = false;

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
}

// One triangle that covers the viewport. The viewport's depth range gives the triangle its depth.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv * vec2f(textureDimensions(picture)));
}

@fragment
fn copy(corner: Corner) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(corner.texel), 0);
    if !DECODES {
        return color;
    }
    let straight = color.rgb / max(color.a, 1e-6);
    // A least-squares fit of sRGB's curve, which is off by at most 0.14 of an 8-bit level. On a software driver, `pow`
    // would cost as much as the rest of the copy.
    let curve = (((-0.10890192 * straight + 0.5102347) * straight + 0.57064143) * straight + 0.02628416) * straight;
    let light = select(curve + 0.00115437, straight / 12.92, straight <= vec3f(0.04045));
    return vec4f(light * color.a, color.a);
}
