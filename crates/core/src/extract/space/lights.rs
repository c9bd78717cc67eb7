//! Paints lights, and the occluders that cast their shadows.

use glam::{DAffine2, DVec2};

use super::formula::channels;
use crate::{
    extract::{Painter, SpriteRef, canvas::Canvas, light::PlacedLight},
    math::{Rect, direction, positive_or},
    scene::{Appearance, Light, Occluder, OccluderOutline, ReadTransform, Shape, Transform},
};

/// The most lights in one view, and the most of those that have shadows.
const LIGHT_LIMITS: [usize; 2] = [4096, 256];

impl Painter<'_> {
    /// Adds a light that rides on a transform, unless its light cannot be seen. For a light that stands at its own
    /// position, pass `Transform::default()`.
    #[inline]
    pub fn light(&mut self, transform: &impl ReadTransform, light: &Light) {
        let pose = Transform::read(transform);
        let offset = DVec2::from(light.position) * DVec2::from(pose.scale);
        let position = DVec2::from(pose.position)
            + if pose.rotation == 0.0 { offset } else { direction(pose.rotation).rotate(offset) };
        let Some(bin) = self.scratch.bin(light.layer) else { return };
        let is_plain = light.depth.is_none() && light.reach == 0.0 && !bin.canvas.view.tiling.repeats();
        if !is_plain || Rect::around(position, DVec2::splat(1.5 * light.radius)).overlaps(&bin.canvas.window) {
            self.place_light(position, &pose, light);
        }
    }

    fn place_light(&mut self, position: DVec2, pose: &Transform, light: &Light) -> Option<()> {
        let layer =
            self.shown_layer(light.layer).filter(|layer| layer.screen_anchor.is_none() && !self.is_picking())?;
        let depth = light.depth.map(|depth| positive_or(depth, 1.0));
        let nearness = depth.map_or(layer.nearness(), f64::recip);
        let canvas = self.canvas_for(light.layer, layer, depth);
        let scale = depth.map_or(1.0, f64::recip);
        let radius = Some(light.radius * scale).filter(|&radius| radius > 0.0 && radius < 1e15)?;

        // The deepest plane that the light reaches is seen over a wider part of the world.
        let [factor, offset] = self.view.lens.distance_by_depth(self.view.zoom());
        let widening = positive_or(1.0 + factor * light.reach / (factor / nearness + offset), 1.0).clamp(1.0, 64.0);
        let projection = canvas.view.projection;
        let window = Rect::around(projection.center, projection.half_extent() * widening);
        let bounds = Rect::around(position * scale, DVec2::splat(1.5 * radius));
        let mut copies = canvas.view.tiling.copies(&bounds, &window, &window).iter().peekable();
        copies.peek()?;

        let intensity = positive_or(light.intensity_at(self.view.time) * self.light_level, 0.0).min(1e3) as f32;
        let color = Some(channels(light.color).truncate() * intensity).filter(|color| color.max_element() > 0.0)?;
        let image = light.image.and_then(|image| self.scratch.art.light(image, &self.stage.textures));
        let aim = direction(light.direction + light.spin * self.view.time) * DVec2::from(pose.scale).signum();
        let aim = direction(pose.rotation).rotate(aim) * DVec2::new(1.0, projection.y_sign);
        let lights = &mut self.scratch.contents.lights;
        for copy in copies {
            if lights.placed.len() == LIGHT_LIMITS[0] {
                self.truncated = true;
                return None;
            }
            let center = projection.relative(copy.apply((position * scale).into()).into());
            let aim = aim * DVec2::from(copy.mirrored.map(|is_mirrored| if is_mirrored { -1.0 } else { 1.0 }));
            let placed = PlacedLight {
                center,
                radius,
                nearness,
                ..PlacedLight::new(light, color, aim.to_angle(), image.clone())
            };
            let has_shadows = light.shadows && lights.shadows.len() < LIGHT_LIMITS[1];
            lights.add(placed, has_shadows.then_some(light.softness));
        }
        Some(())
    }

    /// Whether a light with shadows has been added, so that occluders matter.
    pub fn has_shadows(&self) -> bool {
        self.scratch.contents.lights.shadow_bounds.is_some()
    }

    /// Adds the shadows of an occluder, for the lights that have been added so far. `item` is where the occluder is,
    /// and for [`Occluder::SPRITE`] what it looks like.
    pub fn occluder(&mut self, item: SpriteRef<'_>, occluder: &Occluder) {
        let Some(near) = self.scratch.contents.lights.shadow_bounds else { return };
        let id = occluder.0.as_ref().map_or(item.sprite.layer, |outline| outline.layer);
        let Some(layer) = self.shown_layer(id).filter(|layer| layer.screen_anchor.is_none()) else { return };
        let depth = item.anchor().depth.map(|depth| positive_or(depth, 1.0));
        let canvas = self.canvas_for(id, layer, depth);
        let nearness = depth.map_or(layer.nearness(), f64::recip);
        let projection = canvas.view.projection;
        let down = DVec2::new(1.0, projection.y_sign);
        let window = Rect::between(
            projection.center + DVec2::from(near.min) * down,
            projection.center + DVec2::from(near.max) * down,
        );
        let pose = item.scaled(depth.map_or(1.0, f64::recip), |scaled| scaled.pose_in_world());
        match &occluder.0 {
            Some(outline) => self.add_outline(outline, &pose, &canvas, &window, nearness),
            None if item.sprite.visible && item.parent.is_none_or(|parent| parent.visible) => {
                let shape = item.sprite.shape(&pose, projection.y_sign);
                for copy in canvas.view.tiling.copies(&shape.bounds(), &window, &window).iter() {
                    self.add_sprite_outline(&item, &copy.apply_to_shape(&shape), &canvas, nearness);
                }
            }
            None => {}
        }
    }

    fn add_outline(
        &mut self,
        outline: &OccluderOutline,
        pose: &Transform,
        canvas: &Canvas,
        window: &Rect,
        nearness: f64,
    ) {
        let projection = canvas.view.projection;
        let placement = DAffine2::from_scale_angle_translation(pose.scale.into(), pose.rotation, pose.position.into());
        for copy in canvas.view.tiling.copies(&outline.bounds.transformed(&placement), window, window).iter() {
            let flips = DVec2::from(copy.mirrored.map(|is_mirrored| if is_mirrored { -1.0 } else { 1.0 }));
            let corner = projection.relative(copy.offset.into());
            let to_quad =
                DAffine2::from_scale_angle_translation(flips * DVec2::new(1.0, projection.y_sign), 0.0, corner)
                    * placement;
            let is_reversed = to_quad.matrix2.determinant() < 0.0;
            self.scratch.contents.lights.shadows_near(nearness, &outline.bounds.transformed(&to_quad), |light, map| {
                let near = light.bounds().transformed(&to_quad.inverse());
                let edge = |index: usize| {
                    let [from, to] = outline.edges[index]
                        .map(|end| ((to_quad.transform_point2(end) - light.center) / light.radius).as_vec2());
                    if is_reversed { [to, from] } else { [from, to] }
                };
                map.add_occluder(|| outline.tree.search(|bounds| bounds.touches(&near)).map(edge));
            });
        }
    }

    fn add_sprite_outline(&mut self, item: &SpriteRef<'_>, shape: &Shape, canvas: &Canvas, nearness: f64) {
        let projection = canvas.view.projection;
        let frame = item.animation.and_then(|animation| animation.frame_at(self.stage.time));
        let hull = match frame.map_or(item.sprite.appearance, Appearance::Image) {
            Appearance::Image(image) => self.scratch.art.hull(image, &self.stage.textures),
            _ => None,
        };
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(DVec2::from);
        let corners = hull.as_deref().unwrap_or(&square);
        let flips = DVec2::from(shape.flip.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
        let center = projection.relative(shape.center);
        let to_quad =
            DAffine2::from_scale_angle_translation(shape.half * flips, shape.rotation * projection.y_sign, center);
        let bounds = Rect::around(center, DVec2::from(shape.bounds().size()) * 0.5);
        self.scratch.contents.lights.shadows_near(nearness, &bounds, |light, map| {
            let points = corners
                .iter()
                .map(|&corner| ((to_quad.transform_point2(corner) - light.center) / light.radius).as_vec2());
            let pairs = points.clone().zip(points.cycle().skip(1));
            let edges = pairs.map(|(from, to)| if flips.x == flips.y { [from, to] } else { [to, from] });
            map.add_occluder(|| edges.clone());
        });
    }
}
