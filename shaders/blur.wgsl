// One step of a blur, which downsamples or filters a picture along one axis. The picture is mirrored at its edges.

// How many pixels the kernel reaches to each side, or 0 for a step that downsamples. A constant lets the compiler
// unroll the kernel's loop.
override RADIUS: i32 = 0;

struct Pass {
    // The part of the source texture that holds the picture.
    origin: vec2i,
    size: vec2i,
    // The axis to work along: (1, 0) for horizontal, or (0, 1) for vertical.
    axis: vec2i,
    // The downsampling factor: each output pixel is the mean of this many pixels.
    shrink: i32,
    // The kernel's weights, indexed by distance from the centre.
    weights: array<vec4f, 3>,
}

@group(0) @binding(0) var<uniform> blur: Pass;
@group(1) @binding(0) var picture: texture_2d<f32>;

// Draws one triangle that covers the whole target.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn apply(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    var sum = vec4(0.0);
    if RADIUS == 0 {
        let first = pixel + pixel * blur.axis * (blur.shrink - 1);
        for (var step = 0; step < blur.shrink; step++) {
            sum += mirrored(first + blur.axis * step);
        }
        return sum / f32(blur.shrink);
    }
    sum = mirrored(pixel) * blur.weights[0][0];
    for (var step = 1; step <= RADIUS; step++) {
        let pair = mirrored(pixel - blur.axis * step) + mirrored(pixel + blur.axis * step);
        sum += pair * blur.weights[step / 4][step % 4];
    }
    return sum;
}

fn mirrored(pixel: vec2i) -> vec4f {
    let after_start = max(pixel, -1 - pixel);
    let inside = max(min(after_start, 2 * blur.size - 1 - after_start), vec2(0));
    return textureLoad(picture, blur.origin + inside, 0);
}
