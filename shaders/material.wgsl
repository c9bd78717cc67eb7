// Runs a game's `material` function for each pixel. The renderer joins that function, quad.wgsl and this file into one
// module.

struct Fragment {
    // The texture coordinates, from 0 to 1 across and down the quad's image, or across and down a solid rectangle.
    uv: vec2f,
    // The fragment's position on its layer, in the layer's units, with y down.
    position: vec2f,
    // The fragment's position on the target, in pixels from the top left.
    pixel: vec2f,
    // The image's width and height in texels, or 0 for a solid rectangle.
    size: vec2f,
    // The stage's time in seconds. The time wraps to 0 each hour, which keeps it precise in f32.
    time: f32,
}

@group(2) @binding(0) var<uniform> parameters: array<vec4f, 64>;
@group(2) @binding(1) var<uniform> material_clock: vec4f;

// The fields of VertexOutput, and two more. The fields are repeated because WGSL does not allow nested output structs.
struct MaterialVertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) texels_per_pixel: vec4f,
    @location(2) @interpolate(flat, either) origin_and_flags: vec4f,
    @location(3) @interpolate(flat, either) limits: vec4f,
    @location(4) @interpolate(flat, either) footprint: vec3f,
    @location(5) @interpolate(flat, either) fog: vec4f,
    @location(6) @interpolate(flat, either) clip: vec3f,
    @location(7) @interpolate(flat, either) source: vec4f,
    @location(8) uv_and_position: vec4f,
}

var<private> material_quad: VertexOutput;
var<private> material_source: vec4f;

@vertex
fn place_for_material(@builtin(vertex_index) vertex: u32, quad: Quad, extras: Extras) -> MaterialVertex {
    let plain = corner_with_extras(quad, vertex, extras);
    let uv = vec2f(sides_of(vertex) != ((vec2(quad.angle_and_flags.y) & FLIP) != vec2(0u)));
    // The transform only rotates and scales, so its inverse is its transpose divided by the squared scale.
    let from_middle = (plain.position.xy * vec2(0.5, -0.5) + 0.5) * draw.target_size - draw.translation;
    let on_layer = extras.origin + from_middle * mat2x2f(draw.x_axis, draw.y_axis) / dot(draw.x_axis, draw.x_axis);
    return MaterialVertex(
        plain.position, plain.color, plain.texels_per_pixel, plain.origin_and_flags, plain.limits, plain.footprint,
        plain.fog, plain.clip, vec4f(quad.source), vec4(uv, on_layer),
    );
}

@fragment
fn fill_with_material(quad: MaterialVertex) -> @location(0) vec4f {
    material_quad = VertexOutput(
        quad.position, quad.color, quad.texels_per_pixel, quad.origin_and_flags, quad.limits, quad.footprint, quad.fog,
        quad.clip,
    );
    material_source = quad.source;
    // The pipeline sets this override even for a material that never calls `image`, so the entry point has to use it.
    _ = LINEAR_SOURCE;
    let size = quad.source.zw - quad.source.xy;
    // The texel is computed from the pixel's position, as in quad.wgsl, because interpolated coordinates are not exact.
    let texel = texel_at(material_quad, quad.position.xy + select(TIE_BREAK, 0.0, MEAN)) * exp2(quad.footprint.z);
    let uv = select((texel - quad.source.xy) / size, quad.uv_and_position.xy, quad.origin_and_flags.z != 0.0);
    let fragment = Fragment(uv, quad.uv_and_position.zw, quad.position.xy, size, material_clock.x);
    return shade(material_quad, material(fragment));
}

// Samples the quad's image with the quad's filter, and returns premultiplied sRGB. Coordinates outside 0 to 1 are
// clamped to the image's edge.
fn image(uv: vec2f) -> vec4f {
    let texel = mix(material_source.xy, material_source.zw, uv);
    if MEAN {
        return picture_of(material_quad, mean_around(material_quad, texel * exp2(-material_quad.footprint.z)));
    }
    return picture_of(material_quad, nearest_texel(material_quad, texel));
}
