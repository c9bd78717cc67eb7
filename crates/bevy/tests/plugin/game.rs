use std::{any::TypeId, time::Duration};

pub use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetPlugin};
pub use bevy_camera::prelude::*;
use bevy_camera::{CameraPlugin, CameraUpdateSystems, RenderTargetInfo, visibility::VisibleEntities};
pub use bevy_color::Color;
pub use bevy_ecs::prelude::*;
pub use bevy_math::prelude::*;
pub use bevy_mesh::Mesh2d;
pub use bevy_multiplane::prelude::*;
use bevy_sprite::SpritePlugin;
pub use bevy_sprite::prelude::*;
pub use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub use bevy_transform::prelude::*;

pub struct Game(pub App);

#[derive(Resource)]
pub struct WindowSize(pub UVec2, pub f32);

/// Stands in for the renderer's system that tells cameras of their window.
fn fit_cameras(window: Res<WindowSize>, mut cameras: Query<(&mut Camera, &mut Projection)>) {
    for (mut camera, mut projection) in &mut cameras {
        if window.is_changed() || camera.is_changed() || projection.is_changed() {
            camera.computed.target_info = Some(RenderTargetInfo { physical_size: window.0, scale_factor: window.1 });
            let size = camera.logical_viewport_size().unwrap();
            if size.min_element() > 0.0 {
                projection.update(size.x, size.y);
                camera.computed.clip_from_view = projection.get_clip_from_view();
            }
        }
    }
}

impl Game {
    /// Its window is 800 x 600.
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, AssetPlugin::default()))
            .add_plugins((bevy_picking::PickingPlugin, bevy_picking::InteractionPlugin))
            .add_plugins((bevy_mesh::MeshPlugin, CameraPlugin, SpritePlugin, bevy_text::TextPlugin, MultiplanePlugin))
            .init_asset::<bevy_image::Image>()
            .insert_resource(WindowSize(UVec2::new(800, 600), 1.0))
            .add_systems(
                PostUpdate,
                fit_cameras.in_set(CameraUpdateSystems).before(bevy_camera::visibility::update_frusta),
            );
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::from_secs(100));
        let mut game = Self(app);
        // Bevy's first frame takes no time.
        game.step(0.0);
        game
    }

    pub fn step(&mut self, seconds: f64) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.0.update();
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn put(&mut self, entity: Entity, x: f32, y: f32) {
        self.edit::<Transform>(entity).translation = Vec3::new(x, y, 0.0);
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.world().resource_mut::<WindowSize>().0 = UVec2::new(width, height);
    }

    /// Where Bevy would draw it.
    pub fn shown(&self, entity: Entity) -> Vec2 {
        self.get::<GlobalTransform>(entity).translation().truncate()
    }

    /// The part of the world in a camera's viewport, by Bevy's own reckoning.
    pub fn view(&self, camera: Entity) -> Rect {
        let (pose, camera) = (self.get(camera), self.get::<Camera>(camera));
        let Rect { min, max } = camera.logical_viewport_rect().unwrap();
        let [a, b] = [min, max].map(|corner| camera.viewport_to_world_2d(pose, corner).unwrap());
        Rect::from_corners(a, b)
    }

    /// What Bevy's culling hands to the renderer for a camera, from left to right.
    pub fn drawn(&self, camera: Entity) -> Vec<Entity> {
        let mut entities = [TypeId::of::<Sprite>(), TypeId::of::<Mesh2d>()]
            .map(|class| self.get::<VisibleEntities>(camera).get(class))
            .concat();
        entities.sort_by(|&a, &b| self.shown(a).to_array().partial_cmp(&self.shown(b).to_array()).unwrap());
        entities
    }

    /// The places in which a camera draws a sprite.
    pub fn places(&self, camera: Entity, sprite: Entity) -> Vec<Vec2> {
        let source = |entity: Entity| self.0.world().get::<ParallaxCopy>(entity).map_or(entity, |copy| copy.source);
        self.drawn(camera)
            .into_iter()
            .filter(|&entity| source(entity) == sprite)
            .map(|entity| self.shown(entity))
            .collect()
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }

    pub fn count<C: Component>(&mut self) -> usize {
        let world = self.world();
        world.query::<&C>().iter(world).count()
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn block(width: f32, height: f32) -> Sprite {
    Sprite::from_color(Color::WHITE, Vec2::new(width, height))
}

pub fn projection(scaling_mode: bevy_camera::ScalingMode, scale: f32) -> Projection {
    OrthographicProjection { scaling_mode, scale, ..OrthographicProjection::default_2d() }.into()
}

#[track_caller]
pub fn near(got: Vec2, x: f32, y: f32) {
    assert!(got.abs_diff_eq(Vec2::new(x, y), 0.02), "{got} is not [{x}, {y}]");
}
