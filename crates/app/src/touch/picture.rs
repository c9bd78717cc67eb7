//! Draws the touch controls over a game's frame.

use multiplane_core::{Camera, Color, Frame, Image, LayerId, Sprite, Stage, Textures, Transform};

/// The texels on each side of an icon.
const SIDE: u32 = 160;

/// The sign in the middle of a round control.
#[derive(Clone, Copy, Debug)]
pub(super) enum Icon {
    None,
    Triangle,
    Dot,
    Square,
    Pause,
}

impl Icon {
    const ALL: [Self; 5] = [Self::None, Self::Triangle, Self::Dot, Self::Square, Self::Pause];

    /// The distance of a point outside the sign, in radii of the control.
    fn distance(self, x: f64, y: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Triangle => (x.abs() * 0.866 - y * 0.5).max(y) - 0.22,
            Self::Dot => x.hypot(y) - 0.3,
            Self::Square => x.abs().max(y.abs()) - 0.27,
            Self::Pause => ((x.abs() - 0.2).abs() - 0.1).max(y.abs() - 0.36),
        }
    }

    /// A dark disc with a white rim and the white sign.
    fn texels(self) -> Vec<u8> {
        let radius = f64::from(SIDE) / 2.0;
        let texel = |index: u32| {
            let [x, y] = [index % SIDE, index / SIDE].map(|at| (f64::from(at) + 0.5) / radius - 1.0);
            let inside = |distance: f64| (0.5 - distance * radius).clamp(0.0, 1.0);
            let ink = inside(self.distance(x, y)).max(inside(0.92 - x.hypot(y)));
            let Color { r, g, b, a } = Color::rgba(0, 0, 0, 110).mix(Color::WHITE, ink);
            [r, g, b, (f64::from(a) * inside(x.hypot(y) - 0.99)) as u8]
        };
        (0..SIDE * SIDE).flat_map(texel).collect()
    }
}

#[derive(Debug)]
pub(super) struct Picture {
    stage: Stage,
    icons: Vec<Image>,
    /// The frame's numbers of views, passes, draws and batches before the controls were painted.
    lengths: Option<[usize; 4]>,
}

impl Picture {
    pub fn new() -> Self {
        let mut stage = Stage::new([1; 2]);
        stage.textures = Textures::with_page_size(512);
        let icons = Icon::ALL.iter().filter_map(|icon| stage.textures.add([SIDE; 2], &icon.texels()).ok()).collect();
        Self { stage, icons, lengths: None }
    }

    pub fn erase(&mut self, frame: &mut Frame) {
        if let Some([views, passes, draws, batches]) = self.lengths.take() {
            frame.views.truncate(views);
            frame.passes.truncate(passes);
            frame.draws.truncate(draws);
            frame.batches.truncate(batches);
        }
    }

    /// Paints icons, each with its centre and radius in logical pixels, and whether it is bright.
    pub fn paint(&mut self, frame: &mut Frame, scale_factor: f64, marks: &[(Icon, [f64; 2], f64, bool)]) {
        self.lengths = Some([frame.views.len(), frame.passes.len(), frame.draws.len(), frame.batches.len()]);
        self.stage.screen_size = frame.size;
        self.stage.scale_factor = scale_factor;
        let camera = Camera::at(frame.size.map(|side| f64::from(side) / scale_factor / 2.0));
        frame.paint(&self.stage, &camera, |painter| {
            for (&(icon, center, radius, is_bright), key) in marks.iter().zip(0..) {
                let sprite =
                    Sprite::new(self.icons[icon as usize]).with_size([2.0 * radius; 2]).with_layer(LayerId::TIP);
                painter.sprite(
                    key,
                    &Transform::at(center),
                    &sprite.with_color(Color::WHITE.with_alpha(if is_bright { 230 } else { 130 })),
                );
            }
        });
    }
}
