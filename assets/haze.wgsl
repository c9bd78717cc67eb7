// Heat haze: the picture behind the sprite wavers by up to `parameters[0].x` pixels, and less toward the sprite's
// edges.
fn material(fragment: Fragment) -> vec4f {
    let fade = sin(fragment.uv * 3.14159);
    let waver = sin(fragment.pixel.y * 0.16 + fragment.time * 7.0 + sin(fragment.pixel.x * 0.05));
    return picture_behind(fragment.pixel + vec2(waver * parameters[0].x * fade.x * fade.y, 0.0));
}
