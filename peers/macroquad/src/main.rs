//! The workloads on macroquad, in a window with vsync off.

#[path = "../../common/bench.rs"]
mod bench;

use bench::*;
use macroquad::{miniquad, prelude::*};
use std::time::Instant;

fn draw_sprite(texture: &Texture2D, [x, y]: [f32; 2], size: f32, colour: Color) {
    let params = DrawTextureParams { dest_size: Some(Vec2::splat(size)), ..Default::default() };
    draw_texture_ex(texture, x - size / 2.0, y - size / 2.0, colour, params);
}

/// Takes the camera position, advances and draws one frame; returns the number of items drawn.
type Frame = Box<dyn FnMut(f32) -> usize>;

/// Sprites are kept in one list per layer, so nothing is sorted per frame.
fn build(args: &Args) -> Frame {
    let count = args.count;
    let texture = Texture2D::from_rgba8(16, 16, &texture());
    match args.workload.as_str() {
        "swarm" => {
            let mut layers: [Vec<_>; LAYERS] = Default::default();
            swarm(count).for_each(|(layer, p, v)| layers[layer].push((p, v)));
            Box::new(move |_| {
                for (layer, sprites) in layers.iter_mut().enumerate() {
                    let colour = tint(layer).into();
                    for (p, v) in sprites {
                        *p = [wrap(p[0], v[0], WIDTH), wrap(p[1], v[1], HEIGHT)];
                        draw_sprite(&texture, *p, SWARM_SIZE, colour);
                    }
                }
                count
            })
        }
        "world" => {
            let mut layers: [Vec<_>; LAYERS] = Default::default();
            world(count).for_each(|(layer, p)| layers[layer].push(p));
            Box::new(move |camera| {
                let mut drawn = 0;
                for (layer, sprites) in layers.iter().enumerate() {
                    let (scroll, colour) = (camera * parallax(layer), tint(layer).into());
                    for &[x, y] in sprites {
                        if on_screen(x - scroll, y) {
                            draw_sprite(&texture, [x - scroll, y], WORLD_SIZE, colour);
                            drawn += 1;
                        }
                    }
                }
                drawn
            })
        }
        "comments" => {
            let font = load_ttf_font_from_bytes(&args.font()).unwrap();
            let mut rng = Rng::seeded();
            let mut lines: Vec<_> =
                (0..count).map(|i| (initial_age(i, count), comment(&mut rng))).collect();
            Box::new(move |_| {
                for (age, line) in &mut lines {
                    *age = (*age + 1) % LIFE;
                    if *age == 0 {
                        *line = comment(&mut rng);
                    }
                    let font_size = FONT_SIZE as u16;
                    let params = TextParams { font: Some(&font), font_size, ..Default::default() };
                    draw_text_ex(&line.1, comment_left(*age), line.0 + FONT_SIZE, params);
                }
                count
            })
        }
        other => panic!("no workload {other}"),
    }
}

async fn run(start: Instant, args: Args) {
    // Times only the update and the building of vertices, which are then thrown away.
    let record_only = args.flag("--record-only");
    let mut draw = build(&args);
    let (mut visible, mut first_frame_ms) = (0, None);
    let mut timer = Timer::new(&args);
    for frame in 1..=args.last_frame() {
        // macroquad has already cleared the screen to black.
        visible = draw(frame as f32 * PAN);
        if frame == args.last_frame()
            && let Some(path) = args.value("--png")
        {
            let mut image = get_screen_data();
            image.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = 255);
            image.export_png(path);
        }
        if record_only {
            timer.end_frame();
            // SAFETY: no other reference to the context is live.
            unsafe { get_internal_gl() }.quad_gl.clear_draw_calls();
        }
        next_frame().await;
        // SAFETY: called on the thread that owns the GL context.
        unsafe { miniquad::gl::glFinish() };
        first_frame_ms.get_or_insert_with(|| ms_since(start));
        if record_only { timer.skip() } else { timer.end_frame() }
    }
    let engine = if record_only { "macroquad-record" } else { "macroquad-gl" };
    timer.report(&args, engine, visible, first_frame_ms.unwrap());
}

fn main() {
    let start = Instant::now();
    let args = Args::parse();
    let quads: usize = args.value("--batch").map_or(10_000, |n| n.parse().unwrap());
    let conf = macroquad::conf::Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_width: WIDTH as i32,
            window_height: HEIGHT as i32,
            window_resizable: false,
            platform: miniquad::conf::Platform { swap_interval: Some(0), ..Default::default() },
            ..Default::default()
        },
        draw_call_vertex_capacity: quads * 4,
        draw_call_index_capacity: quads * 6,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, run(start, args));
}
