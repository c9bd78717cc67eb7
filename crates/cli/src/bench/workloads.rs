//! The definitions of the benchmark workloads. The benchmarks of other engines in `peers/` include this same file.

pub const WIDTH: f32 = 1280.0;
pub const HEIGHT: f32 = 720.0;
pub const LAYERS: usize = 8;
pub const SWARM_SIZE: f32 = 4.0;
pub const WORLD_SIZE: f32 = 16.0;
pub const PAN: f32 = 4.0;
pub const FONT_SIZE: f32 = 25.0;
pub const LIFE: u32 = 480;

/// A xorshift32 random number generator, so that every engine gets the same workload.
pub struct Rng(u32);

impl Rng {
    pub fn seeded() -> Self {
        Self(0x9E37_79B9)
    }

    /// Returns a uniform random number in `[0, 1)`.
    pub fn unit(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) as f32 / 16_777_216.0
    }
}

/// The sprite texture: a white disc with a soft edge, as 16 x 16 RGBA with straight alpha.
pub fn texture() -> Vec<u8> {
    let texel = |i: u32| {
        let distance = ((i % 16) as f32 - 7.5).hypot((i / 16) as f32 - 7.5);
        let alpha = ((8.0 - distance) / 2.0).clamp(0.0, 1.0);
        [255, 255, 255, (alpha * 255.0) as u8]
    };
    (0..256).flat_map(texel).collect()
}

/// The sRGB colour of the sprites on a layer.
pub fn tint(layer: usize) -> [u8; 4] {
    let channel = |bit: usize| if layer & bit == 0 { 80 } else { 255 };
    [channel(1), channel(2), channel(4), 255]
}

pub fn parallax(layer: usize) -> f32 {
    (3 + layer) as f32 / 10.0
}

/// Generates the layer, centre and velocity of each sprite in the `swarm` workload.
pub fn swarm(count: usize) -> impl Iterator<Item = (usize, [f32; 2], [f32; 2])> {
    let mut rng = Rng::seeded();
    (0..count).map(move |i| {
        let position = [rng.unit() * WIDTH, rng.unit() * HEIGHT];
        let velocity = [rng.unit() * 4.0 - 2.0, rng.unit() * 4.0 - 2.0];
        (i % LAYERS, position, velocity)
    })
}

/// Advances a position by one frame along one axis, wrapping around at the screen's edges.
#[inline]
pub fn wrap(position: f32, velocity: f32, extent: f32) -> f32 {
    match position + velocity {
        p if p < 0.0 => p + extent,
        p if p >= extent => p - extent,
        p => p,
    }
}

/// Generates the layer and centre of each sprite in the `world` workload.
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

/// Generates a random comment: the y of its top edge, and a text of ten ideographs.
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

/// The features that a crowd workload enables on its moving sprites.
#[derive(Clone, Copy)]
pub struct Crowd {
    /// Whether the sprites use all 64 cells of the sprite sheet, with random sizes and tints.
    pub varied: bool,
    pub turning: bool,
    /// Whether each sprite plays one row of the sprite sheet as an animation, at 12 frames a second.
    pub animated: bool,
    /// Whether the sprites are drawn interpolated, halfway between their last two steps.
    pub interpolated: bool,
    pub y_sorted: bool,
}

impl Crowd {
    pub fn named(name: &str) -> Option<Self> {
        let [alike, varied, turning, animated, interpolated, y_sorted] =
            ["alike", "varied", "turning", "animated", "interpolated", "game"]
                .map(|kind| name == kind || name == "game");
        let is_crowd = alike || varied || turning || animated || interpolated;
        is_crowd.then_some(Self { varied, turning, animated, interpolated, y_sorted })
    }

    pub fn members(self, count: usize) -> impl Iterator<Item = (Body, Member)> {
        let mut rng = Rng::seeded();
        let variety = f32::from(self.varied);
        (0..count).map(move |_| {
            let spin = (rng.unit() * 0.1 + 0.01) * f32::from(self.turning);
            let [x, y, across, down] = [WIDTH, HEIGHT, 4.0, 4.0].map(|range| rng.unit() * range);
            let [cell, size, shade] = [64.0, 9.0, 200.0].map(|range| rng.unit() * range * variety);
            let color = [255, 255 - shade as u8, 255, 255];
            let member = Member { cell: cell as u32, size: 6.0 + size, color, phase: rng.unit() };
            (Body { position: [x, y], angle: 0.0, velocity: [across - 2.0, down - 2.0], spin }, member)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Member {
    pub cell: u32,
    pub size: f32,
    pub color: [u8; 4],
    /// How many seconds into its animation the sprite starts.
    pub phase: f32,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub position: [f32; 2],
    pub angle: f32,
    pub velocity: [f32; 2],
    pub spin: f32,
}

impl Body {
    /// Moves the body by one frame, bouncing off the edges of the screen.
    #[inline]
    pub fn step(&mut self) {
        for (axis, side) in [WIDTH, HEIGHT].into_iter().enumerate() {
            self.position[axis] += self.velocity[axis];
            if self.position[axis] < 0.0 || self.position[axis] > side {
                self.velocity[axis] *= -1.0;
            }
        }
        self.angle += self.spin;
    }
}

/// The width and height in pixels of the sprite sheet, which has 8 x 8 cells.
pub const SHEET_SIDE: u32 = 128;

/// The sprite sheet's RGBA pixels. Each cell holds the disc of [`texture`] in a different colour.
pub fn sheet() -> Vec<u8> {
    let disc = texture();
    let texel = |[x, y]: [u32; 2]| {
        [(x / 16 * 32 + 31) as u8, (y / 16 * 32 + 31) as u8, 200, disc[((y % 16 * 16 + x % 16) * 4 + 3) as usize]]
    };
    (0..SHEET_SIDE * SHEET_SIDE).flat_map(|at| texel([at % SHEET_SIDE, at / SHEET_SIDE])).collect()
}

/// The side of a tile, in world units.
pub const TILE: f32 = 8.0;

/// A tile map workload: tile layers, and a camera that pans across the layers.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub screen: [u32; 2],
    pub layers: usize,
    pub cells: [u32; 2],
    pub zoom: f32,
    /// The x of the view's left edge on the front layer in frame 0. `speed` is added to that x in each frame.
    start: f32,
    speed: f32,
}

impl Tiling {
    /// Looks up a tile workload by name. `tiles` has `count` layers that fill a 4K screen. `map` shows all of one layer
    /// of `count` x `count` tiles.
    pub fn named(name: &str, count: usize) -> Option<Self> {
        let side = count as f32 * TILE;
        match name {
            "tiles" => Some(Self {
                screen: [3840, 2160],
                layers: count,
                cells: [1024, 270],
                zoom: 1.0,
                start: 0.0,
                speed: PAN,
            }),
            "map" => {
                let screen = [WIDTH as u32, HEIGHT as u32];
                let cells = [count as u32; 2];
                Some(Self { screen, layers: 1, cells, zoom: HEIGHT / side, start: -0.7 * side, speed: side / 2000.0 })
            }
            _ => None,
        }
    }

    /// The index of the sprite sheet cell that the tile at `[x, y]` shows, chosen by a hash.
    pub fn cell(layer: usize, [x, y]: [u32; 2]) -> u32 {
        (x.wrapping_mul(0x9E37_79B9) ^ y.wrapping_mul(0x85EB_CA6B))
            .wrapping_add(layer as u32 * 9)
            .wrapping_mul(0xC2B2_AE35)
            >> 26
    }

    pub fn parallax(&self, layer: usize) -> f32 {
        (layer + 1) as f32 / self.layers as f32
    }

    /// The x of the view's left edge in a frame. The pan restarts every 1000 frames, so the view never leaves the map.
    pub fn view_left(&self, frame: usize) -> f32 {
        self.start + (frame % 1000) as f32 * self.speed
    }
}

/// A backdrop workload: layers of landscape that each fill the screen and repeat, under a camera that pans.
#[derive(Clone, Copy)]
pub struct Backdrop {
    pub layers: usize,
    /// The width and height of each layer's art, in texels.
    pub art: [u32; 2],
}

impl Backdrop {
    /// Looks up a backdrop by name. The art of `backdrop` is larger than the screen, and that of `enlarged` smaller.
    pub fn named(name: &str, layers: usize) -> Option<Self> {
        match name {
            "backdrop" => Some(Self { layers, art: [1920, 1080] }),
            "enlarged" => Some(Self { layers, art: [960, 540] }),
            _ => None,
        }
    }

    pub fn parallax(&self, layer: usize) -> f32 {
        (layer + 1) as f32 / self.layers as f32
    }

    /// The x on the screen of the left edge of a layer's first copy. The second copy follows [`WIDTH`] further right.
    #[allow(dead_code, reason = "only the peers repeat layers for themselves")]
    pub fn left(&self, layer: usize, frame: usize) -> f32 {
        -(frame as f32 * PAN * self.parallax(layer) % WIDTH)
    }

    /// A layer's RGBA pixels with straight alpha. From the back, the layers are a sky, soft clouds, and wooded ridges.
    pub fn pixels(&self, layer: usize) -> Vec<u8> {
        let [width, height] = self.art;
        let depth = layer as f32 / self.layers as f32;
        let wave = |x: f32, periods: f32| (x * periods * std::f32::consts::TAU + layer as f32 * periods * 1.7).sin();
        // For each column: its swell from -1 to 1, and the height of its tree as a fraction of the art's height.
        let columns: Vec<[f32; 2]> = (0..width)
            .map(|x| x as f32 / width as f32)
            .map(|x| {
                let tree = (1.0 - (x * 48.0 % 1.0 * 2.0 - 1.0).abs()) * 0.08 * depth * f32::from(wave(x, 3.0) > 0.0);
                [0.55 * wave(x, 1.0) + 0.3 * wave(x, 4.0) + 0.15 * wave(x, 9.0), tree]
            })
            .collect();
        let texel = |y: f32, [swell, tree]: [f32; 2]| {
            let alpha = match layer {
                0 => 1.0,
                1 => (swell + 0.6 - (y - 0.2).abs() * 8.0).min(0.8),
                _ => (y - (0.25 + 0.55 * depth + 0.09 * swell - tree)) * height as f32,
            };
            let shade = 0.85 - 0.75 * depth + 0.04 * swell + 0.1 * y;
            [0.6 * shade, 0.85 * shade, shade, alpha].map(|channel| (channel * 255.0) as u8)
        };
        let rows = (0..height).map(|y| y as f32 / height as f32);
        rows.flat_map(|y| columns.iter().flat_map(move |&column| texel(y, column))).collect()
    }
}
