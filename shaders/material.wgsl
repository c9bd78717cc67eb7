// Runs a game's `material` function for each pixel. It follows that function and quad.wgsl, in one module.

struct Fragment {
    // From 0 to 1 across and down the quad's image, or across a plain rectangle.
    uv: vec2f,
    // Where it is on its layer, in the layer's units, with y down.
    position: vec2f,
    // Where it is on the target, in pixels from the top left.
    pixel: vec2f,
    // The image's width and height in texels, or 0 for a plain rectangle.
    size: vec2f,
    // The stage's clock in seconds. It starts again each hour, which keeps f32 precise.
    time: f32,
}

@group(2) @binding(0) var<uniform> parameters: array<vec4f, 64>;
@group(2) @binding(1) var<uniform> material_clock: vec4f;

// A VertexOutput and two fields more. A shader's outputs cannot be nested.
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
    // The transform only turns and scales, so its transpose undoes it.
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
    // The plain shader's texel is exact, and an interpolated one is not.
    let texel = texel_at(material_quad, quad.position.xy + select(TIE_BREAK, 0.0, MEAN)) * exp2(quad.footprint.z);
    let uv = select((texel - quad.source.xy) / size, quad.uv_and_position.xy, quad.origin_and_flags.z != 0.0);
    let fragment = Fragment(uv, quad.uv_and_position.zw, quad.position.xy, size, material_clock.x);
    return shade(material_quad, material(fragment));
}

// The quad's own image in premultiplied sRGB, with its filter. Beyond 0 and 1 its edges go on.
fn image(uv: vec2f) -> vec4f {
    let texel = mix(material_source.xy, material_source.zw, uv);
    if MEAN {
        return picture_of(material_quad, mean_around(material_quad, texel * exp2(-material_quad.footprint.z)));
    }
    return picture_of(material_quad, nearest_texel(material_quad, texel));
}
