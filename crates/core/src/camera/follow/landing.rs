/// Follows a target up only when it lands, so that jumps do not bob the view. A fall is followed at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// Whether the target is standing. The `follow` system copies it from a `Grounded` on the target.
    pub grounded: bool,
    pub(super) was_grounded: bool,
    /// The height that the camera holds to.
    pub(crate) ground: Option<f64>,
}

impl Landing {
    /// The height to aim at for a target at `y`. `down` is the sign of y that points down.
    pub(crate) fn track(&mut self, y: f64, down: f64) -> f64 {
        let ground = self.ground.filter(|&ground| !(self.grounded && self.was_grounded) && (ground - y) * down > 0.0);
        *self.ground.insert(ground.unwrap_or(y))
    }

    /// The host reports `grounded` only once a step, so a landing is taken to happen at the step's end.
    pub(crate) fn end_step(&mut self, y: f64) {
        self.was_grounded = self.grounded;
        if self.grounded || self.ground.is_none() {
            self.ground = Some(y);
        }
    }
}

impl Default for Landing {
    fn default() -> Self {
        Self { grounded: true, was_grounded: true, ground: None }
    }
}
