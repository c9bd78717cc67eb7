use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    ReadTransform, Transform, WorldWrap,
    geometry::{clamp, finite_or, per_axis},
};

/// Smooths one body between fixed physics steps. With hecs, `tick` keeps one for every moving entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interpolator {
    last: Option<Transform>,
    /// The change during the last step. Taking part of it off the live transform means that a body which the host
    /// moves between steps shows where it now is.
    moved: DVec2,
    turned: f64,
    grew: DVec2,
}

impl Interpolator {
    /// Notes where the body is after a physics step. It is taken to have gone the short way round `wrap`.
    pub fn record(&mut self, transform: &impl ReadTransform, wrap: WorldWrap) {
        let now = Transform::read(transform);
        let last = self.last.replace(now).unwrap_or(now);
        self.moved = wrap.shortest(last.position, now.position).map(|moved| finite_or(moved, 0.0)).into();
        self.turned = finite_or(now.rotation - last.rotation, 0.0);
        if self.turned.abs() > PI {
            self.turned = (self.turned + PI).rem_euclid(TAU) - PI;
        }
        // A change of sign is a sprite turning round, which should not pass through zero width.
        let grew = |axis: usize| match now.scale[axis] * last.scale[axis] {
            product if product >= 0.0 => finite_or(now.scale[axis] - last.scale[axis], 0.0),
            _ => 0.0,
        };
        self.grew = per_axis(grew).into();
    }

    /// Says that the body was moved by `shift` without travelling there, as a recycled cell is.
    pub fn jump(&mut self, shift: [f64; 2]) {
        if let Some(last) = &mut self.last {
            last.position = per_axis(|axis| last.position[axis] + shift[axis]);
        }
    }

    /// The pose to show, `alpha` of the way from the step before last (0) to the last (1).
    #[inline(always)]
    pub fn pose(&self, transform: &impl ReadTransform, alpha: f64) -> Transform {
        let now = Transform::read(transform);
        let behind = clamp(1.0 - alpha, 0.0, 1.0);
        Transform {
            position: (DVec2::from(now.position) - self.moved * behind).into(),
            rotation: now.rotation - self.turned * behind,
            scale: (DVec2::from(now.scale) - self.grew * behind).into(),
        }
    }
}

#[cfg(feature = "hecs")]
pub(crate) mod system {
    use hecs::{Entity, Or, World};

    use crate::{Interpolator, ReadTransform, Sprite, Stage, Still, Transform, wrap::system::wrap_of};

    /// Shows an entity just where its transform is. Mark with it what moves on each displayed frame and not on each
    /// fixed step, such as a cursor, which would otherwise jitter.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uninterpolated;

    /// A sparse set, so that still entities cost four bytes each and despawned ones drop out by themselves.
    #[derive(Clone, Debug, Default)]
    pub(crate) struct Poses {
        row_of_id: Vec<u32>,
        rows: Vec<(Entity, Interpolator)>,
        spare_rows: Vec<(Entity, Interpolator)>,
        alpha: f64,
    }

    impl Poses {
        #[inline]
        fn row(&self, entity: Entity) -> Option<usize> {
            let row = *self.row_of_id.get(entity.id() as usize)? as usize;
            (self.rows.get(row)?.0 == entity).then_some(row)
        }

        pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Interpolator> {
            self.row(entity).map(|row| &mut self.rows[row].1)
        }

        pub fn is_empty(&self) -> bool {
            self.rows.is_empty()
        }

        pub fn clear(&mut self) {
            self.rows.clear();
        }
    }

    /// Notes the pose of every entity that has a `T` and is neither [`Still`] nor [`Uninterpolated`]. Call it after each fixed step.
    ///
    /// ```
    /// # use multiplane_core::{hecs::World, *};
    /// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    /// let ball = world.spawn((Transform::default(),));
    /// for x in [0.0, 8.0] {
    ///     world.get::<&mut Transform>(ball).unwrap().position[0] = x;
    ///     systems::record_poses::<Transform>(&world, &mut stage);
    /// }
    /// stage.set_alpha(0.25);
    /// assert_eq!(stage.pose(ball, &*world.get::<&Transform>(ball).unwrap()).position, [2.0, 0.0]);
    /// ```
    pub fn record_poses<T: ReadTransform>(world: &World, stage: &mut Stage) {
        let poses = &mut stage.tracking.poses;
        let mut rows = std::mem::take(&mut poses.spare_rows);
        rows.clear();
        for (entity, transform, sprite) in
            &mut world.query::<(Entity, &T, Option<&Sprite>)>().without::<Or<&Still, &Uninterpolated>>()
        {
            let mut interpolator = poses.row(entity).map(|row| poses.rows[row].1).unwrap_or_default();
            interpolator.record(transform, wrap_of(sprite, &stage.layers, stage.wrap));
            let id = entity.id() as usize;
            if poses.row_of_id.len() <= id {
                poses.row_of_id.resize(id + 1, u32::MAX);
            }
            poses.row_of_id[id] = rows.len() as u32;
            rows.push((entity, interpolator));
        }
        poses.spare_rows = std::mem::replace(&mut poses.rows, rows);
    }

    impl Stage {
        /// The pose at which an entity is shown in this frame: its transform, interpolated between fixed steps.
        #[inline(always)]
        pub fn pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
            let poses = &self.tracking.poses;
            match poses.row(entity) {
                Some(row) => poses.rows[row].1.pose(transform, poses.alpha),
                None => Transform::read(transform),
            }
        }

        /// Sets how far this frame is between the last two fixed steps, as [`present`](crate::present) does.
        pub fn set_alpha(&mut self, alpha: f64) {
            self.tracking.poses.alpha = alpha;
        }

        /// Says that an entity was teleported, so that no frame shows it on the way. Call it before the next tick.
        pub fn teleported(&mut self, entity: Entity) {
            if let Some(interpolator) = self.tracking.poses.get_mut(entity) {
                *interpolator = Interpolator::default();
            }
        }
    }
}
