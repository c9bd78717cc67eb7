//! A custom camera behaviour: the view leans toward where the player aims, and still stays inside its bounds.

use multiplane::{hecs::World, *};

#[derive(Debug)]
struct LeanToAim {
    aim: [f64; 2],
    lean: [f64; 2],
}

impl CameraStep for LeanToAim {
    fn step(&mut self, nudge: &mut Nudge, context: &StepContext) {
        let Some(target) = context.target else { return };
        let closed = if context.is_cut { 1.0 } else { 1.0 - 0.5f64.powf(context.dt / 0.1) };
        for (axis, lean) in self.lean.iter_mut().enumerate() {
            *lean += ((self.aim[axis] - target[axis]) / 4.0 - *lean) * closed;
            nudge.offset[axis] += *lean;
        }
    }
}

fn main() {
    let mut world = World::new();
    let mut stage = Stage::new([800, 600]);
    let hero = world.spawn((Transform::at([500.0, 400.0]),));
    let steps = CameraSteps(vec![Box::new(LeanToAim { aim: [900.0, 0.0], lean: [0.0; 2] })]);
    let bounds = Bounds::new([0.0, 50.0], [4000.0, 2000.0]);
    let camera = world.spawn((Camera::default(), Follow::eased(0.1), Target(hero), bounds, steps));

    update::<Transform>(&mut world, &mut stage, 1.0);
    if let Ok(camera) = world.get::<&Camera>(camera) {
        println!("camera {:.1?}", stage.view(&camera).center());
    }
}
