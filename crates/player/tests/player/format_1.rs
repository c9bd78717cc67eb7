//! The binary's `cli` tests play the same file, and compare its trace and pictures with those of the first release.

use multiplane_core::{hecs::World, *};

use crate::rig::*;

#[test]
fn a_scene_with_every_key_of_format_1_opens_whole() {
    let map = b"<map width='9' height='9' tilewidth='99' tileheight='99'><objectgroup name='o'><object name='yard' width='999' height='999'/></objectgroup></map>";
    let sheet = png(64, 32);
    let files: [(&str, &[u8]); 4] = [
        ("scene", include_bytes!("../../../formats/tests/formats/format_1.toml")),
        ("map.tmx", map),
        ("sheet.png", &sheet),
        ("comments.xml", b"<i><d p='0,1'>x</d></i>"),
    ];
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    let scene = multiplane_player::load_scene("scene", &in_memory(&files), &mut world, &mut stage).unwrap();
    let mut rig = Rig { world, stage, scene };
    rig.advance(1.0);
    rig.scene.deliver_comments(&mut rig.world, &rig.stage, |comment, _| comment.with_size([20.0; 2]));
    rig.advance(0.0);

    near(rig.at("hero"), [250.0, 0.0]);
    let layers: Vec<_> = rig.stage.layers.iter().map(|(_, layer)| layer.name()).collect();
    assert_eq!(layers, ["hills", "o", "map", "actor", "effect", "tip", "hud", "debug"]);
    let counts = [
        rig.scene.cameras().len(),
        rig.scene.warnings().len(),
        rig.world.query_mut::<&Sprite>().into_iter().len(),
        rig.world.query_mut::<&PlacedComment>().into_iter().len(),
    ];
    assert_eq!(counts, [5, 0, 13, 2]);
    assert!(rig.frame().flatten().next().is_some());
}
