//! Makes a list of all the passes of a view, sorted by depth.
//!
//! Layers keep their order, whatever their depths. Anything between them goes just behind the first layer that is
//! nearer than itself. It stays behind the *overlays* there: the tips, the debug outlines and a HUD.

use std::ops::Range;

use glam::DVec2;

use crate::{
    camera::View,
    extract::{
        canvas::Canvas,
        contents::{Contents, DeepSprite, ParticleRun},
        draws::{PassWriter, pass_on},
        light::Surface,
        spare::SpareLists,
    },
    frame::{Batch, Color, Draw, Effects, Frame, LayerId, Particles, Pass, Quad},
    scene::{Layer, Layers, Water},
};

/// Sprites whose depths differ by less than this fraction share a pass.
const SAME_DEPTH: f64 = 1.0 / 512.0;
/// With more passes of deep sprites than this, their blur is rounded to half doublings, so that they share pictures.
const MAX_EXACT_BLURS: usize = 8;

/// A pass, with its place among the depths.
#[derive(Debug)]
pub(super) struct Plane {
    pub pass: Pass,
    /// What is less near than this is drawn before the pass.
    pub order: f64,
    /// The position of the pass's layer from the back, or `usize::MAX` for a pass between the layers.
    pub rank: usize,
    /// 1 over the depth at which a floor mirrors the pass, or `None` if the pass has no reflection.
    pub nearness: Option<f64>,
    /// What the lights fall on, or `None` if the pass is not lit.
    pub surface: Option<Surface>,
    /// Whether the camera's grading applies to the pass.
    pub is_graded: bool,
    /// For deep sprites: the least and the greatest y of their quads. A floor beyond those need not be cut for them.
    pub rows: Option<[f64; 2]>,
    /// The water that the pass ends with, and the first of that water's draws.
    pub water: Option<(Water, usize)>,
}

/// The working memory for sorting planes.
#[derive(Debug, Default)]
pub(super) struct Planes {
    pub list: Vec<Plane>,
    /// The [`order`](Plane::order) of each layer, from the back.
    orders: Vec<f64>,
    /// The position of each layer from the back, by the index of its id.
    ranks: Vec<usize>,
    /// The layers from the back.
    ids: Vec<LayerId>,
}

impl Planes {
    pub fn rank_of(&self, layer: LayerId) -> usize {
        self.ranks[layer.index()]
    }

    /// Moves the frame's passes from `first_pass` on into the list, adds the passes of the `contents`, and sorts all.
    pub fn collect(
        &mut self,
        frame: &mut Frame,
        first_pass: usize,
        contents: &mut Contents,
        (view, layers): (&View, &Layers),
        spare: &mut SpareLists,
    ) {
        self.list.clear();
        self.order_layers(layers);
        for pass in frame.passes.drain(first_pass..) {
            self.add_layer(pass, &frame.draws, contents, layers);
        }
        let first_spray = frame.sprays.len();
        frame.sprays.extend_from_slice(&contents.sprays);
        contents.runs.iter().for_each(|run| self.add_particles(run, first_spray, frame, view, layers));
        self.add_deep_sprites(contents, frame, (view, layers), spare);
        self.list.sort_unstable_by(|a, b| {
            a.order.total_cmp(&b.order).then((a.rank, a.pass.draws.start).cmp(&(b.rank, b.pass.draws.start)))
        });
    }

    fn order_layers(&mut self, layers: &Layers) {
        self.orders.clear();
        self.ids.clear();
        self.ids.extend(layers.iter().map(|(id, _)| id));
        self.ranks.resize(layers.slots().len(), 0);
        let mut nearest = 0.0;
        let mut overlays = 0;
        let mut is_past_actors = false;
        for (rank, (id, layer)) in layers.iter().enumerate() {
            self.ranks[id.index()] = rank;
            let is_fixed = layer.screen_anchor.is_some();
            if is_past_actors && (is_fixed || !layer.visible || id == LayerId::TIP || id == LayerId::DEBUG) {
                overlays += 1;
                continue;
            }
            if layer.visible && !is_fixed {
                nearest = layer.nearness().max(nearest);
            }
            self.orders.extend(std::iter::repeat_n(nearest, std::mem::take(&mut overlays) + 1));
            is_past_actors |= id == LayerId::ACTOR;
        }
        self.orders.extend(std::iter::repeat_n(f64::INFINITY, overlays));
    }

    fn on_layer(&self, pass: Pass, layer: &Layer) -> Plane {
        let rank = self.rank_of(pass.layer);
        let nearness = match layer.screen_anchor {
            _ if !layer.reflected => None,
            None => Some(layer.nearness()),
            // A sky that is fixed to the screen is mirrored about the horizon, and a HUD is not mirrored.
            Some(_) => (rank < self.rank_of(LayerId::ACTOR)).then_some(0.0),
        };
        let is_in_world = layer.screen_anchor.is_none();
        let surface = (is_in_world && layer.lit).then(|| Surface::Plane(layer.nearness()));
        let is_graded = is_in_world && pass.layer != LayerId::DEBUG;
        let pass = Pass { effects: Effects { material: layer.effect, ..pass.effects }, ..pass };
        Plane { pass, order: self.orders[rank], rank, nearness, surface, is_graded, rows: None, water: None }
    }

    fn between_layers(&self, pass: Pass, depth: f64, layers: &Layers) -> Plane {
        let nearness = layers[pass.layer].reflected.then_some(1.0 / depth);
        let surface = layers[pass.layer].lit.then_some(Surface::Plane(1.0 / depth));
        Plane {
            pass,
            order: 1.0 / depth,
            rank: usize::MAX,
            nearness,
            surface,
            is_graded: true,
            rows: None,
            water: None,
        }
    }

    /// The last layer that is drawn before a plane of this order, or else the rearmost layer.
    pub fn layer_behind(&self, order: f64) -> LayerId {
        self.ids[self.orders.partition_point(|&other| other <= order).saturating_sub(1)]
    }

    /// The number of layers that are drawn before something at this depth.
    fn layers_behind(&self, depth: f64) -> usize {
        self.orders.partition_point(|&order| order <= 1.0 / depth)
    }

    /// Adds a layer's pass. The pass is cut after each tile map that is water, and loses the slots around that map.
    fn add_layer(&mut self, pass: Pass, draws: &[Draw], contents: &Contents, layers: &Layers) {
        let layer = &layers[pass.layer];
        let water_of = |index: usize| {
            let map =
                contents.water_maps.iter().find(|(key, id, _)| (Some(*key), *id) == (draws[index].slot, pass.layer));
            Some((index, map?.2))
        };
        let mut start = pass.draws.start;
        let mut is_inside = false;
        for (index, water) in pass.draws.clone().filter(|_| !contents.water_maps.is_empty()).filter_map(water_of) {
            let part = self.on_layer(Pass { draws: start..index, ..pass.clone() }, layer);
            self.list.push(Plane { water: is_inside.then_some((water, start)), ..part });
            is_inside = !is_inside;
            start = index + 1;
        }
        let water = layer.water.map(|water| (water, pass.draws.start));
        self.list.push(Plane { water, ..self.on_layer(Pass { draws: start..pass.draws.end, ..pass }, layer) });
    }

    fn add_particles(
        &mut self,
        run: &ParticleRun,
        first_spray: usize,
        frame: &mut Frame,
        view: &View,
        layers: &Layers,
    ) {
        let ParticleRun { look, sprays } = run;
        let layer = &layers[look.layer];
        let sprays = first_spray + sprays.start..first_spray + sprays.end;
        let count = frame.sprays[sprays.clone()].iter().map(|spray| spray.count).sum();
        let draw = Draw::solid(frame.batches.len(), 0..count);
        frame.draws.push(Draw { texture: look.texture, filter: look.filter, ..draw.blended(look.blend) });
        frame.batches.push(Batch::Particles(frame.particles.len()));
        frame.particles.push(Particles { formula: look.formula, sprays });

        let canvas = match look.depth {
            Some(depth) => Canvas::at_depth(view, look.layer, layer, depth),
            None => Canvas::new(view, look.layer, layer),
        };
        let mut pass = pass_on(&canvas, frame.draws.len() - 1..frame.draws.len());
        if !look.has_fog {
            pass.effects.fog = Color::TRANSPARENT;
        }
        if look.is_blurred {
            pass.effects.blur = 0.0;
        }
        let mut plane = match look.depth {
            Some(depth) => self.between_layers(pass, depth, layers),
            None => self.on_layer(pass, layer),
        };
        plane.surface = plane.surface.map(|surface| look.depth.map_or(surface, |depth| Surface::Sheet(1.0 / depth)));
        self.list.push(plane);
    }

    fn add_deep_sprites(
        &mut self,
        contents: &mut Contents,
        frame: &mut Frame,
        (view, layers): (&View, &Layers),
        spare: &mut SpareLists,
    ) {
        let sprites = &mut contents.deep.sprites;
        let Some(list) = contents.deep.bin.as_ref().map(|bin| &bin.list).filter(|_| !sprites.is_empty()) else {
            return;
        };
        sprites.sort_unstable_by(|a, b| {
            b.depth.total_cmp(&a.depth).then((a.order, a.quads.start).cmp(&(b.order, b.quads.start)))
        });
        let batch = frame.batches.len();
        frame.batches.push(Batch::Transient(Vec::new()));
        let mut quads = spare.take_empty(list.quads.len());
        let first_plane = self.list.len();
        let mut rest = &sprites[..];
        while let [first, ..] = rest {
            let shares_pass = |sprite: &&DeepSprite| {
                sprite.layer == first.layer
                    && sprite.depth >= first.depth * (1.0 - SAME_DEPTH)
                    && self.layers_behind(sprite.depth) == self.layers_behind(first.depth)
            };
            let group;
            (group, rest) = rest.split_at(rest.iter().take_while(shares_pass).count());
            let depth = group[group.len() - 1].depth;
            let canvas = Canvas::at_depth(view, first.layer, &layers[first.layer], depth);
            let start = quads.len();
            let mut writer = PassWriter::new(frame, &canvas, batch, start as u32, [].iter().zip(&[]));
            for sprite in group {
                let scale = (sprite.pixels_per_unit / canvas.view.pixels_per_unit()) as f32;
                for index in sprite.quads.clone() {
                    let (style, quad) = (list.style_of(index), list.quads[index]);
                    writer.append(style, 1);
                    quads.extend(
                        (!style.is_placeholder).then(|| Quad { rect: quad.rect.map(|edge| edge * scale), ..quad }),
                    );
                }
            }
            writer.finish();
            let Some(pass) = frame.passes.pop() else { return };
            self.list.push(Plane { rows: rows_of(&quads[start..]), ..self.between_layers(pass, depth, layers) });
        }
        frame.batches[batch] = Batch::Transient(quads);
        self.round_blurs(first_plane..self.list.len());
    }

    fn round_blurs(&mut self, planes: Range<usize>) {
        if planes.len() > MAX_EXACT_BLURS {
            for blur in
                self.list[planes].iter_mut().map(|plane| &mut plane.pass.effects.blur).filter(|blur| **blur > 0.0)
            {
                *blur = ((blur.log2() * 2.0).round() / 2.0).exp2();
            }
        }
    }
}

/// The least and the greatest y of some quads, less a tenth of each quad's height: art has a margin below its feet.
fn rows_of(quads: &[Quad]) -> Option<[f64; 2]> {
    let bounds = quads.iter().map(Quad::bounds).map(|bounds| bounds.grown(DVec2::new(0.0, bounds.size()[1] * -0.1)));
    bounds.reduce(|all, next| all.union(&next)).map(|all| [all.min[1], all.max[1]])
}
