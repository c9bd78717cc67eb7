//! Zones, rails, sequences and transitions from scenes and maps.

use multiplane_core::{hecs::World, *};
use multiplane_formats::{MapOptions, Problem, load_map};
use multiplane_player::{Scene, load_scene};

use crate::rig::{in_memory, near};

const HERO: &str = "[[sprite]]\nname = 'hero'\nvelocity = [100, 0]";

fn map_with(objects: &str) -> String {
    format!(r#"<map width="200" height="50" tilewidth="16" tileheight="16"><objectgroup>{objects}</objectgroup></map>"#)
}

struct Played {
    world: World,
    stage: Stage,
    scene: Scene,
}

impl Played {
    fn new(text: &str, objects: &str) -> Result<Self, Problem> {
        let (text, map) = (format!("version = 1\nmap = 'level.tmx'\n{text}\n{HERO}"), map_with(objects));
        let (mut world, mut stage) = (World::new(), Stage::new([400, 300]));
        let files = [("scene.toml", text.as_bytes()), ("level.tmx", map.as_bytes())];
        let mut scene = load_scene("scene.toml", &in_memory(&files), &mut world, &mut stage)?;
        scene.advance(&mut world, &mut stage, 0.0);
        Ok(Self { world, stage, scene })
    }

    /// The view's x and zoom.
    fn after(&mut self, dt: f64) -> [f64; 2] {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
        let view = self.stage.view(&self.world.get::<&Camera>(self.scene.cameras()[0]).unwrap());
        [view.center()[0], view.zoom()]
    }
}

#[test]
fn a_scenes_zone_acts_and_is_named_in_events() {
    let zone = "[[zone]]\nname = 'cave'\nmin = [150, -inf]\nmax = [900, inf]\nzoom = 2\noffset = [25, 0]";
    let mut played =
        Played::new(&format!("[camera]\nfollow = 'hero'\nhalf_life = 0\nzone_half_life = 0\n{zone}"), "").unwrap();
    near(played.after(1.0), [100.0, 1.0]);
    near(played.after(1.0), [225.0, 2.0]);
    let entered = CameraEvent::EnteredZone(played.scene.find_zone("cave").unwrap().into());
    assert_eq!(played.scene.camera_events(), [(played.scene.cameras()[0], entered)]);
}

#[test]
fn a_maps_objects_become_rooms_zones_and_rails() {
    let objects = r#"<object id="1" type="camera_room" x="-50" y="-400" width="2000" height="800"/>
        <object id="2" class="camera_zone" x="500" y="-200" width="400" height="400"><properties><property name="zoom" type="float" value="2"/></properties><ellipse/></object>
        <object id="3" name="track" x="300" y="0"><properties><property name="speed" type="float" value="40"/></properties><polyline points="0,0 900,0"/></object>"#;
    let mut follows = Played::new("[camera]\nfollow = 'hero'\nhalf_life = 0\nzone_half_life = 0", objects).unwrap();
    near(follows.after(0.5), [150.0, 1.0]);
    near(follows.after(6.5), [700.0, 2.0]);
    near(Played::new("[camera]\nrail = 'track'", objects).unwrap().after(2.0), [380.0, 1.0]);
}

#[test]
fn a_senseless_object_is_named_with_its_place() {
    let dot = r#"<object id="4" name="pit" type="camera_zone" x="30" y="40"/>"#;
    let want = "level.tmx: in the object \"pit\" (id 4, at 30, 40), it has no area";
    assert_eq!(Played::new("", dot).err().unwrap().to_string(), want);
    let files = map_with(dot);
    let files = [("level.tmx", files.as_bytes())];
    let map =
        load_map("level.tmx", &in_memory(&files), MapOptions::default(), &mut World::new(), &mut Stage::new([9, 9]));
    assert_eq!(map.unwrap().warnings[0].to_string(), want);
}

#[test]
fn a_sequence_repeats_and_one_long_step_gives_what_many_do() {
    let text = "[camera]\nposition = [0, 0]\nsequence = { time = 1, every = 5, cues = [{ go_to = [800, 0], zoom = 4, time = 2 }, { back = true, time = 1 }] }";
    let (mut leaps, mut creeps) = (Played::new(text, "").unwrap(), Played::new(text, "").unwrap());
    near(leaps.after(12.0), [400.0, 2.0]);
    near((0..720).map(|_| creeps.after(1.0 / 60.0)).last().unwrap(), [400.0, 2.0]);
}

const SWAY: &str = "[camera]\nposition = [0, 0]\nsequence = { every = 4, cues = [{ go_to = [40, 0], time = 2 }, { go_to = [-40, 0], time = 2 }] }";

#[test]
fn a_later_round_of_a_sequence_sets_out_from_where_the_view_is() {
    let mut played = Played::new(SWAY, "").unwrap();
    for (dt, x) in [(1.0, 20.0), (3.0, -40.0), (0.0, -40.0), (1.0, 0.0), (4.0, 0.0)] {
        near(played.after(dt), [x, 1.0]);
    }
}

#[test]
fn in_a_loop_a_sequence_begins_where_it_ends() {
    let mut played = Played::new(SWAY, "").unwrap();
    played.scene.fit_to_loop(&mut played.world, &played.stage, 4.0);
    for dt in [0.0, 4.0] {
        near(played.after(dt), [-40.0, 1.0]);
    }
}

#[test]
fn a_cut_waits_until_its_transition_has_closed() {
    let event =
        "[[event]]\ntime = 1\ntransition = { kind = 'fade', time = 0.5 }\nwarp = { sprite = 'hero', by = [5000, 0] }";
    let mut played = Played::new(&format!("[camera]\nfollow = 'hero'\nhalf_life = 0\n{event}"), "").unwrap();
    near(played.after(1.49), [149.0, 1.0]);
    near(played.after(0.02), [5151.0, 1.0]);
    assert_eq!(played.stage.transitions[0].closure_at(played.stage.time), 1.0);
}

#[test]
fn a_shot_that_is_cut_to_under_a_transition_is_not_blended_to() {
    let shots = "[camera]\nshot = [{ position = [0, 0] }, { name = 'boss', position = [900, 0], zoom = 2 }]";
    let event = "[[event]]\ntime = 1\ncamera = 'boss'\npriority = 1\ntransition = { kind = 'fade' }\ncut = true";
    let mut played = Played::new(&format!("{shots}\n{event}"), "").unwrap();
    near(played.after(1.49), [0.0, 1.0]);
    near(played.after(0.02), [900.0, 2.0]);
}

#[test]
fn a_camera_that_gets_its_target_from_an_event_heeds_zones() {
    let zone = r#"<object id="1" name="camera_zone" x="200" y="-99" width="400" height="200"><properties><property name="zoom" type="float" value="2"/></properties></object>"#;
    let text = "[camera]\nposition = [0, 0]\nhalf_life = 0\nzone_half_life = 0\n[[event]]\ntime = 1\nfollow = 'hero'";
    near(Played::new(text, zone).unwrap().after(3.0), [300.0, 2.0]);
}

#[test]
fn a_rail_is_ridden_backward_from_its_end() {
    let text = "[camera]\nrail = { points = [[0, 0], [900, 0]], speed = -100 }";
    near(Played::new(text, "").unwrap().after(2.0), [700.0, 1.0]);
}

#[test]
fn what_would_do_nothing_is_reported() {
    let warning = |text, objects| Played::new(text, objects).unwrap().scene.warnings()[0].to_string();
    assert_eq!(
        warning("[camera]\nhalf_life = 1\nshot = [{ follow = 'hero' }]", ""),
        "scene.toml:4: half_life does nothing on a camera that has shots; put it on a shot"
    );
    let crossed = r#"<object id="1" name="camera_bounds"><polygon points="0,0 900,900 900,0 0,800"/></object>"#;
    assert!(warning("", crossed).starts_with("level.tmx: in the object \"camera_bounds\""));
    assert!(Played::new("[camera]\nfollow = 'hero'\nvehicle = { top_speed = 9 }", "").is_err());
}
