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

@group(3) @binding(0) var<uniform> parameters: array<vec4f, 64>;
@group(3) @binding(1) var<uniform> material_clock: vec4f;

// The fields of ExactVertex, and two more. The fields are repeated because WGSL does not allow nested output structs.
struct MaterialVertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) texels_per_pixel: vec4f,
    @location(2) @interpolate(flat, either) origin_and_kind: vec3f,
    @location(3) @interpolate(flat, either) limits: vec4f,
    @location(4) @interpolate(flat, either) footprint: vec3f,
    @location(5) @interpolate(flat, either) source: vec4f,
    @location(6) uv_and_position: vec4f,
}

var<private> material_quad: ExactVertex;
var<private> material_source: vec4f;

@vertex
fn place_for_material(@builtin(vertex_index) vertex: u32, quad: Quad) -> MaterialVertex {
    let plain = exact_vertex(quad, vertex);
    let uv = vec2f(sides_of(vertex) != flips_of(quad));
    let point = point_at((plain.position.xy * vec2(0.5, -0.5) + 0.5) * settings.target_size);
    return MaterialVertex(
        plain.position, plain.color, plain.texels_per_pixel, plain.origin_and_kind, plain.limits, plain.footprint,
        vec4f(quad.source), vec4(uv, settings.origin + point),
    );
}

@fragment
fn fill_with_material(quad: MaterialVertex) -> @location(0) vec4f {
    material_quad = ExactVertex(
        quad.position, quad.color, quad.texels_per_pixel, quad.origin_and_kind, quad.limits, quad.footprint,
    );
    material_source = quad.source;
    // The pipeline sets this override even for a material that never calls `image`, so the entry point has to use it.
    _ = LINEAR_SOURCE;
    let size = quad.source.zw - quad.source.xy;
    let kind = quad.origin_and_kind.z;
    // The texel is computed from the pixel's position, because interpolated coordinates are not exact.
    let pixel = quad.position.xy + select(0.0, TIE_BREAK, DRAW_FILTER == NEAREST);
    let texel = texel_at(material_quad, pixel) / halved(quad.footprint.z);
    let uv = select((texel - quad.source.xy) / size, quad.uv_and_position.xy, kind > 0.0);
    let fragment = Fragment(uv, quad.uv_and_position.zw, quad.position.xy, size, material_clock.x);
    return shade(material(fragment), kind, quad.color, quad.position.xy);
}

// Samples the quad's image with the quad's filter, and returns premultiplied sRGB. Coordinates outside 0 to 1 are
// clamped to the image's edge.
fn image(uv: vec2f) -> vec4f {
    let texel = mix(material_source.xy, material_source.zw, uv) * halved(material_quad.footprint.z);
    let kind = material_quad.origin_and_kind.z;
    if DRAW_FILTER == LINEAR {
        return picture_of(bilinear_at(material_quad, texel), kind);
    }
    if DRAW_FILTER == SHARP {
        return picture_of(mean_around(material_quad, texel), kind);
    }
    return picture_of(nearest_texel(material_quad, texel), kind);
}

// Samples all that the camera has drawn before this draw, at a pixel of the target. Returns premultiplied sRGB.
fn picture_behind(pixel: vec2f) -> vec4f {
    return textureSampleLevel(companion, bilinear, pixel / settings.target_size, 0.0);
}
