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

/// Takes the frame's number, advances and draws one frame; returns the number of items drawn.
type Frame = Box<dyn FnMut(usize) -> usize>;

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
            Box::new(move |frame| {
                let (camera, mut drawn) = (frame as f32 * PAN, 0);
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
            let mut lines: Vec<_> = (0..count).map(|i| (initial_age(i, count), comment(&mut rng))).collect();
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
        name => match (Crowd::named(name), Tiling::named(name, count), Backdrop::named(name, count)) {
            (Some(crowd), _, _) => build_crowd(crowd, count),
            (_, Some(tiling), _) => build_tiles(tiling),
            (_, _, Some(backdrop)) => build_backdrop(backdrop),
            _ => panic!("no workload {name}"),
        },
    }
}

fn build_backdrop(backdrop: Backdrop) -> Frame {
    let [width, height] = backdrop.art.map(|side| side as u16);
    let layers: Vec<_> =
        (0..backdrop.layers).map(|layer| Texture2D::from_rgba8(width, height, &backdrop.pixels(layer))).collect();
    Box::new(move |frame| {
        for (layer, texture) in layers.iter().enumerate() {
            for copy in [0.0, WIDTH] {
                let params = DrawTextureParams { dest_size: Some(vec2(WIDTH, HEIGHT)), ..Default::default() };
                draw_texture_ex(texture, backdrop.left(layer, frame) + copy, 0.0, WHITE, params);
            }
        }
        2 * layers.len()
    })
}

fn sheet_texture() -> Texture2D {
    Texture2D::from_rgba8(SHEET_SIDE as u16, SHEET_SIDE as u16, &sheet())
}

fn source_of(cell: u32) -> Option<Rect> {
    Some(Rect::new((cell % 8 * 16) as f32, (cell / 8 * 16) as f32, 16.0, 16.0))
}

fn build_crowd(crowd: Crowd, count: usize) -> Frame {
    let (texture, mut members): (_, Vec<_>) = (sheet_texture(), crowd.members(count).collect());
    let mut order: Vec<(f32, u32)> = (0..count as u32).map(|index| (0.0, index)).collect();
    let behind = if crowd.interpolated { 0.5 } else { 0.0 };
    Box::new(move |frame| {
        members.iter_mut().for_each(|(body, _)| body.step());
        if crowd.y_sorted {
            order.iter_mut().for_each(|(y, index)| *y = members[*index as usize].0.position[1]);
            order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        for &(_, index) in &order {
            let (body, member) = members[index as usize];
            let ([x, y], rotation) = body.pose(behind);
            let source = source_of(if crowd.animated { member.cell_in(frame) } else { member.cell });
            let params =
                DrawTextureParams { dest_size: Some(Vec2::splat(member.size)), source, rotation, ..Default::default() };
            draw_texture_ex(&texture, x - member.size / 2.0, y - member.size / 2.0, member.color.into(), params);
        }
        count
    })
}

/// It keeps no tiles on the GPU, so it draws those in view in each frame.
fn build_tiles(tiling: Tiling) -> Frame {
    let (texture, [columns, rows], side) = (sheet_texture(), tiling.cells, TILE * tiling.zoom);
    texture.set_filter(FilterMode::Nearest);
    let cells_of =
        |layer| (0..columns * rows).map(|at| Tiling::cell(layer, [at % columns, at / columns]) as u8).collect();
    let layers: Vec<Vec<u8>> = (0..tiling.layers).map(cells_of).collect();
    Box::new(move |frame| {
        let mut drawn = 0;
        for (layer, cells) in layers.iter().enumerate() {
            let left = tiling.view_left(frame) * tiling.parallax(layer) * tiling.zoom;
            let in_view = (left / side) as usize
                ..(((left + tiling.screen[0] as f32) / side).ceil() as usize).min(columns as usize);
            for (row, cells) in cells.chunks(columns as usize).enumerate() {
                for (column, &cell) in in_view.clone().zip(&cells[in_view.clone()]) {
                    let params = DrawTextureParams {
                        dest_size: Some(Vec2::splat(side)),
                        source: source_of(cell.into()),
                        ..Default::default()
                    };
                    draw_texture_ex(&texture, column as f32 * side - left, row as f32 * side, WHITE, params);
                }
                drawn += in_view.len();
            }
        }
        drawn
    })
}

async fn run(start: Instant, args: Args) {
    // Times only the update and the building of vertices, which are then thrown away.
    let record_only = args.flag("--record-only");
    let mut draw = build(&args);
    let (mut visible, mut first_frame_ms) = (0, None);
    let mut timer = Timer::new(&args);
    for frame in 1..=args.last_frame() {
        // macroquad has already cleared the screen to black.
        visible = draw(frame);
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
    let [width, height] = args.screen();
    let conf = macroquad::conf::Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_width: width as i32,
            window_height: height as i32,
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
