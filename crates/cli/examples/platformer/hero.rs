//! The hero's movement: running, jumping and colliding with the terrain.

use multiplane::{
    Rect,
    app::{Button, Input, KeyCode, PadButton},
    hecs::World,
};

use super::terrain::{shapes_in, span};

const JUMP: [Button; 2] = [Button::Key(KeyCode::Space), Button::Pad(PadButton::South)];
const HALF_WIDTH: f64 = 4.0;
const HEIGHT: f64 = 18.0;
const RUN_SPEED: f64 = 90.0;
pub const JUMP_SPEED: f64 = 295.0;
const GRAVITY: f64 = 900.0;
/// The largest height that the hero's feet rise or sink in one step to stay on a slope.
const STRIDE: f64 = 3.0;
/// Coyote time and jump buffering: a jump still counts this many seconds after leaving a ledge, or before landing.
const GRACE: f64 = 0.1;

#[derive(Default)]
pub struct Hero {
    pub feet: [f64; 2],
    pub velocity: [f64; 2],
    pub faces_left: bool,
    pub is_grounded: bool,
    pub is_on_thorns: bool,
    /// The seconds for which the hero cannot be hurt again. The next two fields also count seconds down.
    pub hurt_time: f64,
    ledge_time: f64,
    jump_time: f64,
}

impl Hero {
    pub fn at(feet: [f64; 2]) -> Self {
        Self { feet, ..Self::default() }
    }

    pub fn body(&self) -> Rect {
        let [x, y] = self.feet;
        Rect::new([x - HALF_WIDTH, y - HEIGHT], [x + HALF_WIDTH, y])
    }

    pub fn steer(&mut self, input: &Input, dt: f64) {
        let direction = (input.direction()[0] * 1.5).clamp(-1.0, 1.0);
        self.faces_left = if direction == 0.0 { self.faces_left } else { direction < 0.0 };
        self.velocity[0] += (direction * RUN_SPEED - self.velocity[0]).clamp(-GRAVITY * dt, GRAVITY * dt);
        self.hurt_time -= dt;
        self.ledge_time = if self.is_grounded { GRACE } else { self.ledge_time - dt };
        self.jump_time = if JUMP.iter().any(|&button| input.pressed(button)) { GRACE } else { self.jump_time - dt };
        if self.jump_time > 0.0 && self.ledge_time > 0.0 {
            self.velocity[1] = -JUMP_SPEED;
            self.jump_time = 0.0;
            self.ledge_time = 0.0;
        }
        let cuts_jump_short = self.velocity[1] < 0.0 && !JUMP.iter().any(|&button| input.held(button));
        self.velocity[1] = (self.velocity[1] + GRAVITY * dt * if cuts_jump_short { 2.0 } else { 1.0 }).min(JUMP_SPEED);
    }

    /// Moves the hero horizontally and then vertically. A `one_way` shape blocks only from above, and not at all while
    /// `drops` is true.
    pub fn travel(&mut self, world: &World, drops: bool, dt: f64) {
        let shapes = shapes_in(world, Rect::centered(self.body().center(), [32.0, 48.0]));
        let spans = |class: &'static str, x: f64| {
            let of_class = shapes.iter().filter(move |shape| *shape.class == *class);
            of_class.filter_map(move |shape| span(shape, [x - HALF_WIDTH, x + HALF_WIDTH]))
        };
        let [old_x, old_y] = self.feet;
        let [mut x, mut y] = [old_x + self.velocity[0] * dt, old_y + self.velocity[1] * dt];
        if spans("", x).any(|[top, bottom]| top < old_y - STRIDE && bottom > old_y - HEIGHT) {
            x = old_x;
            self.velocity[0] = 0.0;
        }
        if spans("", x).any(|[_, bottom]| (y - HEIGHT..=old_y - HEIGHT).contains(&bottom)) {
            y = old_y;
            self.velocity[1] = 0.0;
        }
        let ground = spans("", x).map(|[top, _]| top).filter(|&top| top >= old_y - STRIDE);
        let planks = spans("one_way", x).map(|[top, _]| top).filter(|&top| top >= old_y && !drops);
        let floor = ground.chain(planks).fold(f64::INFINITY, f64::min);
        self.is_grounded = self.velocity[1] >= 0.0 && floor <= y + if self.is_grounded { STRIDE } else { 0.0 };
        if self.is_grounded {
            y = floor;
            self.velocity[1] = 0.0;
        }
        self.feet = [x, y.min(floor)];
        self.is_on_thorns = spans("thorns", x).any(|[top, bottom]| top < y && y - HEIGHT < bottom);
    }

    pub fn clip(&self) -> &'static str {
        match self.velocity {
            _ if self.hurt_time > 0.6 => "hurt",
            [_, fall] if !self.is_grounded => ["jump", "fall"][usize::from(fall > 0.0)],
            [run, _] => ["idle", "run"][usize::from(run != 0.0)],
        }
    }
}
