use crate::frame::Key;

impl From<hecs::Entity> for Key {
    #[inline]
    fn from(entity: hecs::Entity) -> Self {
        Self(entity.to_bits().get())
    }
}

impl Key {
    /// Converts the key back to the entity that it was made from. Returns `None` if the key is not a valid entity.
    pub fn entity(self) -> Option<hecs::Entity> {
        hecs::Entity::from_bits(self.0)
    }
}
