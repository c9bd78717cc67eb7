use crate::frame::Key;

impl From<hecs::Entity> for Key {
    #[inline]
    fn from(entity: hecs::Entity) -> Self {
        Self(entity.to_bits().get())
    }
}

impl Key {
    /// The entity that it was made from, or `None` for a number that no entity can have.
    pub fn entity(self) -> Option<hecs::Entity> {
        hecs::Entity::from_bits(self.0)
    }
}
