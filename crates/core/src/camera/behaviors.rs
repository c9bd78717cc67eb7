//! The list of a camera's behaviours, and the presets.

/// Calls a macro with the list of behaviours, followed by any further arguments.
///
/// This macro holds core's only list of behaviours. The first group holds the fields of [`Behaviors`]. Some config
/// formats store those fields by position, so a new behaviour goes at the end of that group.
macro_rules! with_behaviors {
    ($callback:path $(, $argument:tt)*) => {
        $callback! {
            [
                follow: Follow, group: Group, landing: Landing, focus: ForwardFocus, attractors: Attractors, rail: Rail,
                one_way: OneWay, scroll: ForcedScroll, bounds: Bounds, zoom: Zoom, shake: Shake, snap: PixelSnap,
                vehicle: Vehicle, zoning: Zoning
            ]
            [split: Split, sequence: Sequence, hands: Hands]
            $($argument)*
        }
    };
}

pub(crate) use with_behaviors;

use crate::camera::{Follow, ForwardFocus, Landing, OneWay, Shake};

macro_rules! define_behaviors {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        /// Any set of a camera's behaviours, as one value to lend to a [`CameraRig`](crate::CameraRig).
        ///
        /// The presets' distances are fractions of the view, so the presets suit any unit.
        ///
        /// ```
        /// use multiplane_core::*;
        ///
        /// let stage = Stage::new([800, 600]);
        /// let mut camera = Camera::default();
        /// let mut behaviors = Behaviors::top_down();
        /// behaviors.bounds = Some(Bounds::new([0.0, 0.0], [2000.0, 600.0]));
        /// CameraRig::new(&mut camera).with(&mut behaviors).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
        /// assert_eq!(camera.position, [400.0, 300.0]);
        /// ```
        ///
        /// # Settings in a config file
        ///
        /// With the feature `serde`, this type and the other settings below can be stored. The keys are the public
        /// fields.
        ///
        /// | Types | Form |
        /// |---|---|
        /// | `Behaviors`, `Follow`, `Landing`, `Shake`, `PixelSnap`, `Parallax`, `Repeat`, `WorldWrap`, `Transform`, `Rect`, `Lens`, `CommentSettings` | Every key is optional |
        /// | `Zoom`, `ForwardFocus`, `OneWay`, `ForcedScroll`, `Group` | Every key is optional. The arguments of `new` default to 0, and a group's `zoom_range` to `[0.25, 1]`. |
        /// | `Layer`, `Rail`, `Attractor`, `Impulse`, `Drift`, `Isometric`, `Fog`, `Focus` | The arguments of `new` are required, such as `name` or `points` |
        /// | `Bounds` | `min` and `max`, or `rooms`, or `polygon`, beside `slide_time` and `cap_zoom`. A missing side is open. |
        /// | `Scaling`, `Overflow`, `CameraZone`, `Filter` | The variant in snake case: `"nearest"`, `{ "fixed_height": 360 }` |
        /// | `Color` | `"#rrggbb"` or `"#rrggbbaa"` |
        /// | `Key` | A number |
        /// | `Attractors` | A list |
        ///
        /// A shake's `roll` is always written as a number, and `Shake::USUAL_ROLL` stands for `None`. In a text format,
        /// an infinite number is written `"inf"` or `"-inf"`. Other numbers are as exact as the format's parser.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each field's type describes it")]
        pub struct Behaviors {
            $(pub $field: Option<crate::camera::$type>,)*
        }
    };
}

with_behaviors!(define_behaviors);

impl Behaviors {
    /// A camera that looks the way that the hero is going, and rises only when the hero lands. Keep
    /// [`Landing::grounded`] up to date.
    pub fn platformer() -> Self {
        let follow =
            Follow::sprung(0.0).with_half_life([0.14, 0.22]).with_screen_offset([0.0, 0.12]).with_hard_zone([0.8, 0.7]);
        Self { focus: Some(ForwardFocus::new(0.15, 0.08)), landing: Some(Landing::default()), ..Self::preset(follow) }
    }

    /// A camera that lets the hero move a little without scrolling, and looks ahead in every direction.
    pub fn top_down() -> Self {
        let follow = Follow::sprung(0.2).with_dead_zone([0.06, 0.08]).with_hard_zone([0.7; 2]);
        Self::preset(follow.with_look_ahead([0.5; 2]).with_look_ahead_limit([0.25; 2]))
    }

    /// A camera that holds the hero to the left, never scrolls back, and rises only when the hero lands.
    pub fn runner() -> Self {
        let follow =
            Follow::default().with_half_life([0.05, 0.25]).with_screen_offset([-0.27, 0.15]).with_hard_zone([0.4, 0.6]);
        Self { one_way: Some(OneWay::new([1.0, 0.0])), landing: Some(Landing::default()), ..Self::preset(follow) }
    }

    fn preset(follow: Follow) -> Self {
        Self { follow: Some(follow), shake: Some(Shake::default()), ..Self::default() }
    }
}
