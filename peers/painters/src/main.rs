//! The backdrop and the swarm on two CPU renderers: vello_cpu with its threads, or tiny-skia with `--tiny-skia`.

#[path = "../../common/bench.rs"]
mod bench;

use std::{sync::Arc, time::Instant};

use bench::*;
use vello_cpu::{kurbo, peniko};

/// An image in premultiplied RGBA, which is always drawn at one size.
struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    drawn_size: [f32; 2],
}

impl Picture {
    /// The tint is baked in, because tiny-skia has none.
    fn new(size: [u32; 2], rgba: &[u8], tint: [u8; 4], drawn_size: [f32; 2]) -> Self {
        let product = |a: u8, b: u8| ((u32::from(a) * u32::from(b) + 127) / 255) as u8;
        let pixel = |texel: &[u8; 4]| {
            let [r, g, b] = [0, 1, 2].map(|channel| product(product(texel[channel], tint[channel]), texel[3]));
            [r, g, b, texel[3]]
        };
        Self { size, pixels: rgba.as_chunks().0.iter().map(pixel).collect(), drawn_size }
    }

    fn scale(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.drawn_size[axis] / self.size[axis] as f32)
    }
}

/// The index of a picture, and its top left corner on the screen.
type Stamp = (usize, [f32; 2]);
/// Advances a workload to a frame, and lists the frame's stamps from back to front.
type Step = Box<dyn FnMut(usize, &mut Vec<Stamp>)>;
/// Draws a frame. If a path is given, the frame is saved there too.
type Paint<'a> = Box<dyn FnMut(&[Stamp], Option<&str>) + 'a>;

fn workload(args: &Args) -> (Vec<Picture>, Step) {
    if let Some(backdrop) = Backdrop::named(&args.workload, args.count) {
        let picture = |layer| Picture::new(backdrop.art, &backdrop.pixels(layer), [255; 4], [WIDTH, HEIGHT]);
        let step = move |frame, stamps: &mut Vec<Stamp>| {
            for layer in 0..backdrop.layers {
                stamps.extend([0.0, WIDTH].map(|copy| (layer, [backdrop.left(layer, frame) + copy, 0.0])));
            }
        };
        return ((0..backdrop.layers).map(picture).collect(), Box::new(step));
    }
    assert_eq!(args.workload, "swarm", "the workloads are backdrop, enlarged and swarm");
    let mut sprites: Vec<_> = swarm(args.count).collect();
    sprites.sort_by_key(|&(layer, ..)| layer);
    let step = move |_, stamps: &mut Vec<Stamp>| {
        for (layer, at, velocity) in &mut sprites {
            *at = [wrap(at[0], velocity[0], WIDTH), wrap(at[1], velocity[1], HEIGHT)];
            stamps.push((*layer, at.map(|middle| middle - SWARM_SIZE / 2.0)));
        }
    };
    let picture = |layer| Picture::new([16; 2], &texture(), tint(layer), [SWARM_SIZE; 2]);
    ((0..LAYERS).map(picture).collect(), Box::new(step))
}

fn skia_pixmap([width, height]: [u32; 2], rgba: &[u8]) -> tiny_skia::Pixmap {
    tiny_skia::Pixmap::from_vec(rgba.to_vec(), tiny_skia::IntSize::from_wh(width, height).unwrap()).unwrap()
}

fn with_tiny_skia(pictures: &[Picture]) -> Paint<'_> {
    let images: Vec<_> =
        pictures.iter().map(|picture| skia_pixmap(picture.size, picture.pixels.as_flattened())).collect();
    let mut target = tiny_skia::Pixmap::new(WIDTH as u32, HEIGHT as u32).unwrap();
    let paint = tiny_skia::PixmapPaint { quality: tiny_skia::FilterQuality::Bilinear, ..Default::default() };
    Box::new(move |stamps, path| {
        target.fill(tiny_skia::Color::BLACK);
        for &(index, [x, y]) in stamps {
            let [across, down] = pictures[index].scale();
            let transform = tiny_skia::Transform::from_row(across, 0.0, 0.0, down, x, y);
            target.draw_pixmap(0, 0, images[index].as_ref(), &paint, transform, None);
        }
        path.into_iter().for_each(|path| target.save_png(path).unwrap());
    })
}

fn with_vello(pictures: &[Picture]) -> Paint<'_> {
    let image = |picture: &Picture| {
        let mut pixmap = vello_cpu::Pixmap::new(picture.size[0] as u16, picture.size[1] as u16);
        pixmap.data_as_u8_slice_mut().copy_from_slice(picture.pixels.as_flattened());
        pixmap.recompute_may_have_transparency();
        let sampler = peniko::ImageSampler { quality: peniko::ImageQuality::Medium, ..Default::default() };
        vello_cpu::Image { image: vello_cpu::ImageSource::Pixmap(Arc::new(pixmap)), sampler }
    };
    let images: Vec<_> = pictures.iter().map(image).collect();
    let num_threads = std::thread::available_parallelism().map_or(0, |threads| threads.get() as u16);
    let settings = vello_cpu::RenderSettings { num_threads, ..Default::default() };
    let mut context = vello_cpu::RenderContext::new_with(WIDTH as u16, HEIGHT as u16, settings);
    let mut resources = vello_cpu::Resources::new();
    let mut target = vello_cpu::Pixmap::new(WIDTH as u16, HEIGHT as u16);
    Box::new(move |stamps, path| {
        context.reset();
        context.set_paint(peniko::Color::BLACK);
        context.fill_rect(&kurbo::Rect::new(0.0, 0.0, WIDTH.into(), HEIGHT.into()));
        for &(index, [x, y]) in stamps {
            let [across, down] = pictures[index].scale().map(f64::from);
            let [width, height] = pictures[index].size.map(f64::from);
            context.set_paint(images[index].clone());
            context.set_transform(kurbo::Affine::new([across, 0.0, 0.0, down, x.into(), y.into()]));
            context.fill_rect(&kurbo::Rect::new(0.0, 0.0, width, height));
        }
        context.flush();
        context.render(&mut target, &mut resources);
        if let Some(path) = path {
            skia_pixmap([WIDTH as u32, HEIGHT as u32], target.data_as_u8_slice()).save_png(path).unwrap();
        }
    })
}

fn main() {
    let start = Instant::now();
    let args = Args::parse();
    let (pictures, mut step) = workload(&args);
    let (engine, mut paint) = if args.flag("--tiny-skia") {
        ("tiny-skia", with_tiny_skia(&pictures))
    } else {
        ("vello_cpu", with_vello(&pictures))
    };
    let mut stamps = Vec::new();
    let mut first_frame_ms = None;
    let mut timer = Timer::new(&args);
    for frame in 1..=args.last_frame() {
        stamps.clear();
        step(frame, &mut stamps);
        paint(&stamps, None);
        first_frame_ms.get_or_insert_with(|| ms_since(start));
        timer.end_frame();
    }
    timer.report(&args, engine, stamps.len(), first_frame_ms.unwrap());
    if let Some(path) = args.value("--png") {
        paint(&stamps, Some(path));
    }
}
