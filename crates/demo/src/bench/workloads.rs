//! The definitions of the workloads. The programs in `peers/` include this same file.

pub const WIDTH: f32 = 1280.0;
pub const HEIGHT: f32 = 720.0;
pub const LAYERS: usize = 8;
pub const SWARM_SIZE: f32 = 4.0;
pub const WORLD_SIZE: f32 = 16.0;
pub const PAN: f32 = 4.0;
pub const FONT_SIZE: f32 = 25.0;
pub const LIFE: u32 = 480;

/// Xorshift32.
pub struct Rng(u32);

impl Rng {
    pub fn seeded() -> Self {
        Self(0x9E37_79B9)
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) as f32 / 16_777_216.0
    }
}

/// A 16x16 RGBA white disc with a soft edge, straight alpha.
pub fn texture() -> Vec<u8> {
    let texel = |i: u32| {
        let distance = ((i % 16) as f32 - 7.5).hypot((i / 16) as f32 - 7.5);
        let alpha = ((8.0 - distance) / 2.0).clamp(0.0, 1.0);
        [255, 255, 255, (alpha * 255.0) as u8]
    };
    (0..256).flat_map(texel).collect()
}

/// The sRGB colour of a layer.
pub fn tint(layer: usize) -> [u8; 4] {
    let channel = |bit: usize| if layer & bit == 0 { 80 } else { 255 };
    [channel(1), channel(2), channel(4), 255]
}

pub fn parallax(layer: usize) -> f32 {
    (3 + layer) as f32 / 10.0
}

/// Layer, centre and velocity of each `swarm` sprite.
pub fn swarm(count: usize) -> impl Iterator<Item = (usize, [f32; 2], [f32; 2])> {
    let mut rng = Rng::seeded();
    (0..count).map(move |i| {
        let position = [rng.unit() * WIDTH, rng.unit() * HEIGHT];
        let velocity = [rng.unit() * 4.0 - 2.0, rng.unit() * 4.0 - 2.0];
        (i % LAYERS, position, velocity)
    })
}

/// One frame of `swarm` motion along one axis.
#[inline]
pub fn wrap(position: f32, velocity: f32, extent: f32) -> f32 {
    match position + velocity {
        p if p < 0.0 => p + extent,
        p if p >= extent => p - extent,
        p => p,
    }
}

/// Layer and centre of each `world` sprite.
pub fn world(count: usize) -> impl Iterator<Item = (usize, [f32; 2])> {
    let mut rng = Rng::seeded();
    let length = count as f32 / 5000.0 * (WIDTH + WORLD_SIZE);
    (0..count).map(move |i| (i % LAYERS, [rng.unit() * length, rng.unit() * HEIGHT]))
}

/// Whether a `world` sprite centred at this screen position touches the screen.
#[inline]
#[allow(dead_code, reason = "only the peers cull for themselves")]
pub fn on_screen(x: f32, y: f32) -> bool {
    let half = WORLD_SIZE / 2.0;
    (x - WIDTH / 2.0).abs() < WIDTH / 2.0 + half && (y - HEIGHT / 2.0).abs() < HEIGHT / 2.0 + half
}

/// Top edge and text of the next comment.
pub fn comment(rng: &mut Rng) -> (f32, String) {
    let top = (rng.unit() * 28.0).floor() * FONT_SIZE;
    let ideograph = |_| {
        let u = rng.unit();
        char::from_u32(0x4E00 + (u * u * u * 3000.0) as u32).unwrap_or('?')
    };
    (top, (0..10).map(ideograph).collect())
}

pub fn initial_age(index: usize, count: usize) -> u32 {
    (index * LIFE as usize / count) as u32
}

pub fn comment_left(age: u32) -> f32 {
    WIDTH - age as f32 * (WIDTH + 10.0 * FONT_SIZE) / LIFE as f32
}
