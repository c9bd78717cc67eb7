use crate::{frame::Key, math::Curve};

/// How a [`Director`](crate::Director) blends between particular shots.
///
/// A rule that names both shots beats a rule that names only the new shot, which beats a rule that names only the old
/// shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BlendRule {
    /// The shot that was live, or `None` for any.
    pub from: Option<Key>,
    /// The shot that is blended to, or `None` for any.
    pub to: Option<Key>,
    /// How long the blend takes. Zero cuts.
    pub seconds: f64,
    /// The blend's easing. A blend that interrupts another starts from rest whatever the curve, so that the view's
    /// speed does not jump.
    pub curve: Curve,
}

impl BlendRule {
    /// A rule in which `None` stands for any shot.
    pub const fn new(from: Option<Key>, to: Option<Key>, seconds: f64, curve: Curve) -> Self {
        Self { from, to, seconds, curve }
    }

    /// The rule that applies to a blend. Among equally specific rules, the first rule wins.
    pub(crate) fn best(rules: &[Self], from: Option<Key>, to: Key) -> Option<&Self> {
        let fits =
            |rule: &&BlendRule| rule.from.is_none_or(|own| Some(own) == from) && rule.to.is_none_or(|own| own == to);
        rules.iter().rev().filter(fits).max_by_key(|rule| (rule.to.is_some(), rule.from.is_some()))
    }
}
