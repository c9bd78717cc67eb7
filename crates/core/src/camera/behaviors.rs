use crate::camera::{
    Attractors, Bounds, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, PixelSnap, Rail, Shake, Vehicle,
    Zoning, Zoom,
};

/// Any set of a camera's behaviours, as one value. Lend it to a [`CameraRig`](crate::CameraRig).
///
/// The presets' distances are fractions of the view, so they suit any unit.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut camera, mut behaviors) = (Stage::new([800, 600]), Camera::default(), Behaviors::top_down());
/// behaviors.bounds = Some(Bounds::new([0.0, 0.0], [2000.0, 600.0]));
/// CameraRig::new(&mut camera).with(&mut behaviors).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
/// assert_eq!(camera.position, [400.0, 300.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field's type describes it")]
pub struct Behaviors {
    pub follow: Option<Follow>,
    pub group: Option<Group>,
    pub landing: Option<Landing>,
    pub focus: Option<ForwardFocus>,
    pub attractors: Option<Attractors>,
    pub rail: Option<Rail>,
    pub one_way: Option<OneWay>,
    pub scroll: Option<ForcedScroll>,
    pub bounds: Option<Bounds>,
    pub zoom: Option<Zoom>,
    pub shake: Option<Shake>,
    pub snap: Option<PixelSnap>,
    pub vehicle: Option<Vehicle>,
    pub zoning: Option<Zoning>,
}

impl Behaviors {
    /// Looks the way that the hero is going, and rises only when it lands. Keep [`Landing::grounded`] up to date.
    pub fn platformer() -> Self {
        let follow =
            Follow::sprung(0.0).with_half_life([0.14, 0.22]).with_screen_offset([0.0, 0.12]).with_hard_zone([0.8, 0.7]);
        Self { focus: Some(ForwardFocus::new(0.15, 0.08)), landing: Some(Landing::default()), ..Self::preset(follow) }
    }

    /// Lets the hero shift about a little, and leads it in every direction.
    pub fn top_down() -> Self {
        let follow = Follow::sprung(0.2).with_dead_zone([0.06, 0.08]).with_hard_zone([0.7; 2]);
        Self::preset(follow.with_look_ahead([0.5; 2]).with_look_ahead_limit([0.25; 2]))
    }

    /// Holds the hero to the left, never scrolls back, and rises only when it lands.
    pub fn runner() -> Self {
        let follow =
            Follow::default().with_half_life([0.05, 0.25]).with_screen_offset([-0.27, 0.15]).with_hard_zone([0.4, 0.6]);
        Self { one_way: Some(OneWay::new([1.0, 0.0])), landing: Some(Landing::default()), ..Self::preset(follow) }
    }

    fn preset(follow: Follow) -> Self {
        Self { follow: Some(follow), shake: Some(Shake::default()), ..Self::default() }
    }
}
