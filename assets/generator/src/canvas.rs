//! Shapes and gradients, drawn with tiny-skia. Lengths are in scene units.

use std::{error::Error, fs::File, io::BufWriter, path::Path as FilePath};

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Rect, Shader, SpreadMode, Stroke, Transform,
};

pub type Point = (f32, f32);

/// A picture's file name, without the extension, and the function that paints the picture.
pub type Picture = (&'static str, fn() -> Canvas);

pub fn rgb(hex: u32) -> Color {
    rgba(hex, 1.0)
}

pub fn rgba(hex: u32, alpha: f32) -> Color {
    let [_, r, g, b] = hex.to_be_bytes();
    Color::from_rgba8(r, g, b, (alpha * 255.0).round() as u8)
}

pub fn mix(from: u32, to: u32, part: f32) -> u32 {
    let (from, to) = (from.to_be_bytes(), to.to_be_bytes());
    u32::from_be_bytes(
        [0, 1, 2, 3].map(|i| (f32::from(from[i]) * (1.0 - part) + f32::from(to[i]) * part).round() as u8),
    )
}

/// A colour or a gradient.
#[derive(Clone)]
pub struct Brush(Shader<'static>);

impl From<u32> for Brush {
    fn from(hex: u32) -> Self {
        rgb(hex).into()
    }
}

impl From<Color> for Brush {
    fn from(color: Color) -> Self {
        Self(Shader::SolidColor(color))
    }
}

impl Brush {
    pub fn moved_down(&self, by: f32) -> Self {
        let mut shader = self.0.clone();
        shader.transform(Transform::from_translate(0.0, by));
        Self(shader)
    }
}

/// A vertical gradient through colours at these heights.
pub fn gradient(stops: &[(f32, Color)]) -> Brush {
    let (top, bottom) = (stops[0].0, stops[stops.len() - 1].0);
    let stops = stops.iter().map(|&(y, color)| GradientStop::new((y - top) / (bottom - top), color)).collect();
    let shader =
        LinearGradient::new((0.0, top).into(), (0.0, bottom).into(), stops, SpreadMode::Pad, Transform::identity());
    Brush(shader.expect("a gradient has stops"))
}

pub struct Canvas {
    pixmap: Pixmap,
    transform: Transform,
    blend_mode: BlendMode,
}

impl Canvas {
    /// Creates an empty canvas. `density` is the number of texels per scene unit.
    pub fn new(width: f32, height: f32, density: f32) -> Self {
        let pixmap = Pixmap::new((width * density) as u32, (height * density) as u32).expect("a canvas has a size");
        Self { pixmap, transform: Transform::from_scale(density, density), blend_mode: BlendMode::SourceOver }
    }

    /// Paints a row of animation frames, each with its origin at `anchor`.
    pub fn sheet(frames: usize, size: Point, anchor: Point, mut paint: impl FnMut(&mut Self, usize)) -> Self {
        const DENSITY: f32 = 2.0;
        let mut sheet = Self::new(size.0 * frames as f32, size.1, DENSITY);
        for frame in 0..frames {
            let mut cell = Self::new(size.0, size.1, DENSITY);
            cell.at(anchor, 1.0, |cell| paint(cell, frame));
            sheet.draw_canvas(&cell, frame as i32 * cell.pixmap.width() as i32);
        }
        sheet
    }

    /// Creates a canvas of one colour, whose opacity is a function of the position. Positions run from -1 to 1 on each
    /// axis.
    pub fn from_opacity(side: u32, color: u32, opacity: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_colors([side; 2], |x, y| rgba(color, opacity(x, y).clamp(0.0, 1.0)))
    }

    /// Creates a canvas whose colour is a function of the position. Positions run from -1 to 1 on each axis.
    pub fn from_colors([width, height]: [u32; 2], color: impl Fn(f32, f32) -> Color) -> Self {
        let mut canvas = Self::new(width as f32, height as f32, 1.0);
        let position = |at: u32, side: u32| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        for (pixel, index) in canvas.pixmap.pixels_mut().iter_mut().zip(0..) {
            *pixel = color(position(index % width, width), position(index / width, height)).premultiply().to_color_u8();
        }
        canvas
    }

    fn draw_canvas(&mut self, other: &Self, x: i32) {
        self.pixmap.draw_pixmap(x, 0, other.pixmap.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }

    pub fn transformed(&mut self, by: Transform, paint: impl FnOnce(&mut Self)) {
        let before = self.transform;
        self.transform = before.pre_concat(by);
        paint(self);
        self.transform = before;
    }

    pub fn at(&mut self, (x, y): Point, scale: f32, paint: impl FnOnce(&mut Self)) {
        self.transformed(Transform::from_row(scale, 0.0, 0.0, scale, x, y), paint);
    }

    pub fn rotated(&mut self, (x, y): Point, degrees: f32, paint: impl FnOnce(&mut Self)) {
        self.transformed(Transform::from_translate(x, y).pre_rotate(degrees), paint);
    }

    /// Paints three times, shifted one `period` to the left and to the right, so that the picture tiles seamlessly.
    pub fn tiled(&mut self, period: f32, paint: impl Fn(&mut Self)) {
        for x in [-period, 0.0, period] {
            self.at((x, 0.0), 1.0, &paint);
        }
    }

    /// Paints nine times, so that a square picture with sides of `period` tiles seamlessly both ways.
    pub fn tiled_both_ways(&mut self, period: f32, paint: impl Fn(&mut Self)) {
        for y in [-period, 0.0, period] {
            self.at((0.0, y), 1.0, |canvas| canvas.tiled(period, &paint));
        }
    }

    /// Paints with the canvas's existing pixels as a clipping mask.
    pub fn clipped(&mut self, paint: impl FnOnce(&mut Self)) {
        self.blend_mode = BlendMode::SourceAtop;
        paint(self);
        self.blend_mode = BlendMode::SourceOver;
    }

    /// Paints on a separate transparent layer and composites the result, so that [`clipped`](Self::clipped) clips to
    /// that layer only.
    pub fn on_new_layer(&mut self, paint: impl FnOnce(&mut Self)) {
        let mut layer = Self { pixmap: self.pixmap.clone(), ..*self };
        layer.pixmap.fill(Color::TRANSPARENT);
        paint(&mut layer);
        self.draw_canvas(&layer, 0);
    }

    fn paint(&self, brush: impl Into<Brush>) -> Paint<'static> {
        Paint { shader: brush.into().0, blend_mode: self.blend_mode, force_hq_pipeline: true, ..Paint::default() }
    }

    fn fill(&mut self, path: Option<Path>, brush: impl Into<Brush>) {
        let paint = self.paint(brush);
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, self.transform, None);
        }
    }

    pub fn rect(&mut self, (left, top): Point, (right, bottom): Point, brush: impl Into<Brush>) {
        self.polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)], brush);
    }

    pub fn ellipse(&mut self, (x, y): Point, (across, down): Point, brush: impl Into<Brush>) {
        self.fill(Rect::from_ltrb(x - across, y - down, x + across, y + down).and_then(PathBuilder::from_oval), brush);
    }

    pub fn circle(&mut self, center: Point, radius: f32, brush: impl Into<Brush>) {
        self.ellipse(center, (radius, radius), brush);
    }

    pub fn polygon(&mut self, points: &[Point], brush: impl Into<Brush>) {
        self.fill(polyline(points), brush);
    }

    /// A polygon with its corners rounded off. A point given twice stays sharp.
    pub fn rounded_polygon(&mut self, points: &[Point], brush: impl Into<Brush>) {
        let middle = |index: usize| {
            let (a, b) = (points[index % points.len()], points[(index + 1) % points.len()]);
            (a.0.midpoint(b.0), a.1.midpoint(b.1))
        };
        let mut path = PathBuilder::new();
        path.move_to(middle(points.len() - 1).0, middle(points.len() - 1).1);
        for (index, &(x, y)) in points.iter().enumerate() {
            path.quad_to(x, y, middle(index).0, middle(index).1);
        }
        self.fill(path.finish(), brush);
    }

    pub fn line(&mut self, points: &[Point], width: f32, brush: impl Into<Brush>) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        let paint = self.paint(brush);
        if let Some(path) = polyline(points) {
            self.pixmap.stroke_path(&path, &paint, &stroke, self.transform, None);
        }
    }

    /// Clears every pixel that is not nearly this colour.
    pub fn only(mut self, color: u32) -> Self {
        let [_, wanted @ ..] = color.to_be_bytes();
        for pixel in self.pixmap.data_mut().chunks_exact_mut(4) {
            if pixel.iter().zip(wanted).any(|(level, wanted)| level.abs_diff(wanted) > 3) {
                pixel.fill(0);
            }
        }
        self
    }

    pub fn save(&self, path: &FilePath) -> Result<(), Box<dyn Error>> {
        let straight = self.pixmap.pixels().iter().map(|pixel| pixel.demultiply());
        let bytes: Vec<u8> =
            straight.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
        save_png(path, &bytes, self.pixmap.width(), self.pixmap.height())
    }
}

/// Saves a PNG file. `bytes` is RGBA with straight alpha.
pub fn save_png(path: &FilePath, bytes: &[u8], width: u32, height: u32) -> Result<(), Box<dyn Error>> {
    let encoder =
        PngEncoder::new_with_quality(BufWriter::new(File::create(path)?), CompressionType::Best, FilterType::Adaptive);
    Ok(encoder.write_image(bytes, width, height, ExtendedColorType::Rgba8)?)
}

fn polyline(points: &[Point]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.0, points[0].1);
    for &(x, y) in &points[1..] {
        path.line_to(x, y);
    }
    path.finish()
}
