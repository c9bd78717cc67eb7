/// Names a thing of the host's, such as a sprite, a group's member or a shot: a hecs entity, or any number of yours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

impl From<u64> for Key {
    #[inline]
    fn from(number: u64) -> Self {
        Self(number)
    }
}

#[cfg(feature = "hecs")]
impl From<hecs::Entity> for Key {
    #[inline]
    fn from(entity: hecs::Entity) -> Self {
        Self(entity.to_bits().get())
    }
}

#[cfg(feature = "hecs")]
impl Key {
    /// The entity that it was made from, or `None` for a number that no entity can have.
    pub fn entity(self) -> Option<hecs::Entity> {
        hecs::Entity::from_bits(self.0)
    }
}
