use multiplane_core::{
    frame::FlatQuad,
    gizmo::{DebugFigure, DebugShape},
    hecs::{DynamicBundle, Entity, World},
    math::Matrix,
    *,
};

pub use crate::support::*;

/// A world with one camera.
pub struct Rig {
    pub world: World,
    pub stage: Stage,
    pub camera: Entity,
}

impl Rig {
    pub fn new(screen: [u32; 2]) -> Self {
        let mut world = World::new();
        let camera = world.spawn((Camera::default(),));
        Self { world, stage: Stage::new(screen), camera }
    }

    /// The camera has already snapped to the hero that is returned.
    pub fn following(screen: [u32; 2], hero: [f64; 2], parts: impl DynamicBundle) -> (Self, Entity) {
        let mut rig = Self::new(screen);
        let hero = rig.world.spawn((Transform::at(hero),));
        rig.world.insert(rig.camera, parts).unwrap();
        rig.world.insert_one(rig.camera, Target(hero)).unwrap();
        rig.step(0.0);
        (rig, hero)
    }

    pub fn step(&mut self, dt: f64) {
        update::<Transform>(&mut self.world, &mut self.stage, dt);
    }

    pub fn run(&mut self, entity: Entity, velocity: [f64; 2], dt: f64) {
        let [x, y] = self.position(entity);
        self.place(entity, [x + velocity[0] * dt, y + velocity[1] * dt]);
        self.step(dt);
    }

    pub fn position(&self, entity: Entity) -> [f64; 2] {
        self.world.get::<&Transform>(entity).unwrap().position
    }

    pub fn place(&mut self, entity: Entity, position: [f64; 2]) {
        self.world.get::<&mut Transform>(entity).unwrap().position = position;
    }

    pub fn camera(&mut self) -> &mut Camera {
        self.world.query_one_mut::<&mut Camera>(self.camera).unwrap()
    }

    pub fn look_at(&mut self, position: [f64; 2]) {
        self.camera().position = position;
        self.step(0.0);
    }

    pub fn view(&self) -> View {
        self.stage.view(&self.world.get::<&Camera>(self.camera).unwrap())
    }

    pub fn x(&self) -> f64 {
        self.view().center()[0]
    }

    pub fn layer(&mut self, layer: Layer) -> LayerId {
        self.stage.layers.add(layer).unwrap()
    }

    pub fn layer_view(&self, layer: LayerId) -> LayerView {
        self.view().layer(&self.stage.layers[layer])
    }

    pub fn sprite(&mut self, position: [f64; 2], sprite: Sprite) -> Entity {
        self.world.spawn((Transform::at(position), sprite))
    }

    pub fn image(&mut self, size: [u32; 2]) -> Image {
        self.stage.textures.add(size, &vec![255; (size[0] * size[1] * 4) as usize]).unwrap()
    }

    pub fn seen(&self, entity: Entity) -> [f64; 2] {
        seen_at::<Transform>(&self.world, &self.stage, self.camera, entity).unwrap()
    }

    pub fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        extract::<Transform>(&self.world, &self.stage, &mut frame);
        frame
    }

    pub fn order(&self) -> Vec<u8> {
        self.frame().quads().iter().map(|quad| quad.color[0]).collect()
    }

    /// Each quad's corners in screen pixels.
    pub fn corners(&self) -> Vec<[[f64; 2]; 4]> {
        let on_screen = |FlatQuad { quad, pass, .. }| {
            let [x_axis, y_axis, translation] = pass.transform.map(|column| column.map(f64::from));
            quad.corners().map(|corner| Matrix { x_axis, y_axis, translation }.apply(corner.map(f64::from)))
        };
        self.frame().flatten_all().map(on_screen).collect()
    }

    /// Each unturned quad's left, top, right and bottom in screen pixels.
    pub fn rects(&self) -> Vec<[f64; 4]> {
        self.corners().iter().map(|[first, _, third, _]| [first[0], first[1], third[0], third[1]]).collect()
    }
}

pub fn rect_of(shape: &DebugShape) -> Rect {
    let DebugFigure::Rect(rect) = shape.figure else { panic!("{shape:?} is not a rectangle") };
    rect
}
