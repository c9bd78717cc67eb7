//! A host with no ECS draws the same frames from the plain data as hecs does.

use multiplane_core::{hecs::World, *};
use multiplane_formats::read_scene;
use multiplane_player::load_scene;

use crate::{
    plain_host::{PlainHost, measured},
    rig::*,
};

const SCENE: &str = r##"
version = 1
map = "map"
grid = [{ name = "field", cell = [150, 150], follow = "hero" }]
layer = [{ name = "hills", parallax = 0.5, repeat = ["auto", 0], mirror = true }]

[[camera]]
preset = "top_down"
follow = "hero"
bounds = "yard"

[[camera]]
viewport = { min = [0, 0], max = [0.5, 0.5] }
background = "#123"
shot = [{ follow = "start" }, { priority = 1, group = { members = ["hero", { sprite = "start", weight = 2 }] } }]

[[sprite]]
layer = "hills"
image = "t.png"
positions = [[0, 0], [70, 10]]

[[sprite]]
grid = "field"
image = "t.png"
sheet = [4, 2]
scatter = { count = 5, area = { min = [-70, -70], max = [70, 70] }, scale = [1, 2], frames = [0, 5], flip = true }

[[sprite]]
name = "hero"
image = "t.png"
sheet = [4, 2]
animation = { fps = 3 }
velocity = [0, 0] # The test moves it, so it must not be still.

[[sprite]]
color = "#0f0"
size = [9, 9]
position = [200, 0]
drift = { move_zone = [40, 0] }

[comments]
file = "comments.xml"
feed = { every = 1, lines = ["a", "long one"], boxed = 1 }
"##;

#[test]
fn a_scene_with_a_map_cameras_a_grid_and_comments_is_drawn_alike() {
    let (map, sheet) = (map_with_objects(), png(64, 32));
    let files = [
        ("s", SCENE.as_bytes()),
        ("map", map.as_bytes()),
        ("t.png", &sheet),
        ("comments.xml", b"<i><d p='0.5,1'>x</d></i>"),
    ];
    let mut stage = Stage::new([640, 480]);
    let mut host = PlainHost::new(read_scene("s", &in_memory(&files), &mut stage).unwrap(), stage);
    let (mut world, mut stage) = (World::new(), Stage::new([640, 480]));
    let mut scene = load_scene("s", &in_memory(&files), &mut world, &mut stage).unwrap();

    let hero = host.find("hero").unwrap().key;
    for step in 0..24 {
        let position = [f64::from(step) * 25.0, f64::from(step) * 5.0];
        host.items.get_mut(&hero).unwrap().transform.position = position;
        host.step(0.25);
        world.get::<&mut Transform>(scene.find("hero").unwrap()).unwrap().position = position;
        scene.deliver_comments(&mut world, &stage, |comment, _| measured(comment));
        scene.advance(&mut world, &mut stage, 0.25);
        let mut extracted = Frame::default();
        extract::<Transform>(&world, &stage, &mut extracted);
        assert_same_frame(&host.frame(), &extracted);
    }
    assert_eq!(host.stage.background, stage.background);
    // The yard ends at 700, the hero is four cells out, and the file's comment has joined the feed's six,
    // which are folded into one of each line.
    assert_eq!(host.scene.cameras[0].camera.position[0].round(), 700.0 - 320.0);
    assert_eq!(host.scene.grids[0].grid.center(), [600.0, 150.0]);
    let tally = host.scene.displays[0].display.tally();
    assert_eq!((tally.shown, tally.merged), (3, 4));
}
