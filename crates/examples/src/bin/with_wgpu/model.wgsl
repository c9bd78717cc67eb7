// A cube whose corners come from the vertex index. Its faces are not sorted, so it needs the depth buffer.

@group(0) @binding(0) var<uniform> to_clip: mat4x4f;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) face: u32) -> Corner {
    let on_face = vec3(f32(face & 1u), f32(vertex & 1u), f32(vertex >> 1u));
    let corner = array(on_face.xyz, on_face.yxz, on_face.yzx)[face / 2u];
    // Seen at 45 degrees, in world units from its feet.
    let seen = vec2((corner.x - corner.y) * 20.0, (corner.x + corner.y - 1.0) * 10.0 - corner.z * 40.0);
    let depth = 0.8 - 0.2 * (corner.x + corner.y + corner.z);
    let color = array(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 1.0), vec3(1.0))[face / 2u] * f32(face & 1u);
    return Corner(to_clip * vec4(seen, depth, 1.0), vec4(color, 1.0));
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4f {
    return corner.color;
}
