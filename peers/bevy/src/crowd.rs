//! The crowds.

use bevy::prelude::*;

use crate::{
    Frame,
    bench::{Body, Crowd, Member},
};

#[derive(Component)]
struct Walker(Body, Member);

fn rect_of(cell: u32) -> Option<Rect> {
    let corner = UVec2::new(cell % 8, cell / 8).as_vec2() * 16.0;
    Some(Rect::from_corners(corner, corner + 16.0))
}

pub fn spawn(app: &mut App, crowd: Crowd, count: usize, sheet: Handle<Image>) {
    app.world_mut().spawn_batch(crowd.members(count).map(move |(body, member)| {
        let [red, green, blue, _] = member.color;
        let (color, custom_size) =
            (Color::srgb_u8(red, green, blue).to_linear().into(), Some(Vec2::splat(member.size)));
        (
            Sprite { image: sheet.clone(), color, custom_size, rect: rect_of(member.cell), ..default() },
            Walker(body, member),
        )
    }));
    let walk = move |frame: Res<Frame>, mut walkers: Query<(&mut Walker, &mut Transform, &mut Sprite)>| {
        for (mut walker, mut transform, mut sprite) in &mut walkers {
            walker.0.step();
            let ([x, y], angle) = walker.0.pose(if crowd.interpolated { 0.5 } else { 0.0 });
            transform.translation = Vec3::new(x, -y, if crowd.y_sorted { y } else { 0.0 });
            if crowd.turning {
                transform.rotation = Quat::from_rotation_z(-angle);
            }
            if crowd.animated {
                sprite.rect = rect_of(walker.1.cell_in(frame.0));
            }
        }
    };
    app.add_systems(Update, walk.run_if(resource_exists::<Frame>));
}
