use crate::{frame::Key, math::Curve};

/// How a [`Director`](crate::Director) blends between particular shots. Without a rule that fits, it blends smoothly
/// in the new shot's own time.
///
/// As a component it goes beside the director. Otherwise pass it to [`Director::direct_with`](crate::Director::direct_with).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blends(pub Vec<BlendRule>);

/// One rule of [`Blends`]. One that names both shots beats one that names the new shot, which beats one that names the old.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlendRule {
    /// The shot that was live, or `None` for any.
    pub from: Option<Key>,
    /// The shot that is blended to, or `None` for any.
    pub to: Option<Key>,
    /// Zero cuts.
    pub seconds: f64,
    /// If it interrupts another blend, it starts from rest whatever this is, so that the view's speed does not jump.
    pub curve: Curve,
}

impl BlendRule {
    /// `None` stands for any shot.
    pub const fn new(from: Option<Key>, to: Option<Key>, seconds: f64, curve: Curve) -> Self {
        Self { from, to, seconds, curve }
    }
}

impl Blends {
    pub(crate) fn rule_for(&self, from: Option<Key>, to: Key) -> Option<&BlendRule> {
        let fits =
            |rule: &&BlendRule| rule.from.is_none_or(|own| Some(own) == from) && rule.to.is_none_or(|own| own == to);
        self.0.iter().rev().filter(fits).max_by_key(|rule| (rule.to.is_some(), rule.from.is_some()))
    }
}
