//! Small files and helpers that the player's tests use too.

use std::{io, path::Path};

use multiplane_core::Frame;
use multiplane_formats::Files;

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 9, 255].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn in_memory<'a>(files: &'a [(&str, &[u8])]) -> impl Fn(&Path) -> io::Result<Vec<u8>> + 'a {
    |path| {
        files
            .iter()
            .find(|(name, _)| Path::new(name) == path)
            .map(|(_, bytes)| bytes.to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

#[track_caller]
pub fn near(got: [f64; 2], want: [f64; 2]) {
    assert!((0..2).all(|axis| (got[axis] - want[axis]).abs() < 1e-6), "got {got:?}, want {want:?}");
}

/// Gives `load` a scene, `level.toml`. Beside it are `art/sheet.png`, 64 x 32, and `cut.png`, which is half of that file.
pub fn with_scene_files<T>(bytes: &[u8], load: impl FnOnce(&dyn Files) -> T) -> T {
    let sheet = png(64, 32);
    load(&in_memory(&[("level.toml", bytes), ("art/sheet.png", &sheet), ("cut.png", &sheet[..sheet.len() / 2])]))
}

pub const SHEET: &str =
    "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='t.png' width='9' height='9'/></tileset>";

pub fn tmx(attributes: &str, body: &str) -> String {
    format!("<map {attributes} width='2' height='2' tilewidth='16' tileheight='16'>{body}</map>")
}

pub fn tiles(ids: &str) -> String {
    format!("<layer name='ground' width='2' height='2'><data encoding='csv'>{ids}</data></layer>")
}

/// A map of 32 x 32, with this tile in its first cell and an object at (5, 6).
pub fn room(tile: u32) -> String {
    let object = "<objectgroup name='things'><object id='1' name='door' x='5' y='6'/></objectgroup>";
    tmx(
        "",
        &format!(
            "<properties><property name='tile' value='{tile}'/></properties>{SHEET}{}{object}",
            tiles(&format!("{tile},0,0,0"))
        ),
    )
}

/// A map with a picture, tiles, a tile object named `start` and a rectangle named `yard`.
pub fn map_with_objects() -> String {
    let objects = "<objectgroup><object name='start' gid='2' x='90' y='70' rotation='30'/>\
                   <object name='yard' x='-500' y='-500' width='1200' height='1000'/></objectgroup>";
    let picture = "<imagelayer parallaxx='0.5' repeatx='1'><image source='t.png'/></imagelayer>";
    tmx("backgroundcolor='#456789'", &format!("{SHEET}{picture}{}{objects}", tiles("1,2,3,4")))
}

/// Asserts that hecs draws the same frame as a host with no ECS did.
#[track_caller]
pub fn assert_same_frame(plain: &Frame, frame: &Frame) {
    // Texture and layer ids differ between two loads of a file, so a layer is told by its place in the order.
    let draws = |frame: &Frame| -> Vec<_> {
        let rank = |layer| frame.layers.iter().position(|&other| other == layer);
        frame
            .flatten()
            .map(|flat| (flat.quad, flat.pass.transform, flat.view.viewport, rank(flat.pass.layer)))
            .collect()
    };
    assert!(plain.flatten().count() >= 4);
    assert_eq!(draws(plain).len(), draws(frame).len());
    for (mut plain, spawned) in draws(plain).into_iter().zip(draws(frame)) {
        // A still sprite is measured from its retained block, so its edges are rounded differently.
        assert!((0..4).all(|side| (plain.0.rect[side] - spawned.0.rect[side]).abs() < 1e-3), "{plain:?} {spawned:?}");
        plain.0.rect = spawned.0.rect;
        assert_eq!(plain, spawned);
    }
}
