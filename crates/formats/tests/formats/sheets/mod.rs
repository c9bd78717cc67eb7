//! Sprite sheets and single images.

mod aseprite;
mod clips;
mod images;
mod json;
mod json_damage;
mod rig;
mod slices;
