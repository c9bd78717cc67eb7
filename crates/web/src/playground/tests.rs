//! Tests of the editor's changes to a scene.

use multiplane_core::{Frame, Light, Weather};

use crate::{edits::Edit, session::Session};

fn playing(text: &str) -> Session {
    let mut session = Session::new(true).unwrap();
    for path in text.split('"') {
        session.folder.borrowed.extend(multiplane_assets::file(path).map(|bytes| (path.into(), bytes.into())));
    }
    assert_eq!(session.play(text.into(), true).error, None, "{text}");
    session
}

fn index_of(session: &Session, layer: Option<&str>, label: &str) -> usize {
    session.sliders().iter().position(|slider| slider.owner.as_deref() == layer && slider.label == label).unwrap()
}

/// Plays for 30 s, so that the camera's starting state no longer matters. Returns the layers' parallax and depth,
/// the view, the fog and the focus.
fn picture(session: &mut Session) -> Vec<f32> {
    let mut frame = Frame::default();
    (0..900).for_each(|_| session.player.update(1.0 / 30.0, [0.0; 2], [0.0; 2]));
    session.player.fill(&mut frame);
    let camera = session.player.scene().cameras()[0];
    let lens = session.player.world().get::<&multiplane_core::Camera>(camera).unwrap().lens;
    let layers = session
        .player
        .stage()
        .layers
        .iter()
        .flat_map(|(_, layer)| [layer.parallax.factor, [layer.depth.unwrap_or(0.0); 2]]);
    let view = session.player.view();
    let focus = lens.focus.map(|focus| [focus.depth, focus.blur]).unwrap_or_default();
    let rest = [view.center(), [view.pixels_per_unit(), lens.fog.map_or(0.0, |fog| fog.density)], focus];
    layers.chain(rest).flatten().map(|value| value as f32).collect()
}

#[test]
fn sliders_change_each_demo_as_loading_their_text_does() {
    for name in multiplane_assets::SCENES {
        let text = String::from_utf8_lossy(multiplane_assets::file(&format!("{name}.toml")).unwrap());
        let mut slid = playing(&text);
        let mut written = String::new();
        assert!(slid.sliders().len() >= 4, "{name}");
        // Every third slider is left alone, so that some layers get a depth and no parallax.
        for index in (0..slid.sliders().len()).filter(|index| *index < 7 || index % 3 > 0) {
            written = slid.slide(index, 0.3 + index as f64 / 64.0);
        }
        let (direct, loaded) = (picture(&mut slid), picture(&mut playing(&written)));
        assert_eq!(direct.len(), loaded.len());
        assert!(
            direct.iter().zip(&loaded).all(|(a, b)| a == b || (a - b).abs() < 0.5),
            "{name}\n{direct:?}\n{loaded:?}"
        );
    }
}

#[test]
fn a_slider_changes_only_its_own_value_in_the_text() {
    let text = "# Mine\nversion = 1\n\n[camera]\nfollow = 'a'\nlook_ahead = [0.9, 0]  # ahead\nfocus = { blur = 2 }\n\n\
                [[layer]]\nname = 'hills'\n\n[[sprite]]\nname = 'a'\ncolor = '#fff'\nsize = [1, 1]\n";
    let mut session = playing(text);
    let look_ahead = index_of(&session, None, "Look-ahead");
    session.slide(look_ahead, 0.0);
    session.slide(look_ahead, 1.5);
    session.slide(index_of(&session, None, "Focus depth"), 3.0);
    let written = session.slide(index_of(&session, Some("hills"), "Parallax"), 0.25);
    let wanted = text.replace("[0.9, 0]", "[1.5, 0]").replace("blur = 2 }", "blur = 2, depth = 3 }");
    assert_eq!(written, wanted.replace("'hills'\n", "'hills'\nparallax = 0.25\n"));
}

#[test]
fn sliders_still_work_after_the_view_is_dragged() {
    let hero = "[[sprite]]\nname = 'a'\ncolor = '#fff'\nsize = [1, 1]";
    let mut session = playing(&format!("version = 1\n[camera]\nfollow = 'a'\n[[layer]]\nname = 'hills'\n{hero}"));
    session.player.pan([50.0, 0.0]);
    for (layer, label) in [(Some("hills"), "Parallax"), (None, "Half-life")] {
        let index = index_of(&session, layer, label);
        session.slide(index, 1.25);
        assert_eq!((session.sliders()[index].label, session.sliders()[index].value), (label, 1.25));
    }
}

#[test]
fn a_mistake_gives_its_line_and_the_last_good_scene_plays_on() {
    let mut session = playing("version = 1\ncaption = 'good'");
    let report = session.play("version = 1\n[camera]\nzom = 2".into(), false);
    assert_eq!((report.error.unwrap().line, &*report.caption), (Some(3), "good"));
}

const THREE_LAYERS: &str = r##"version = 1
# About the layers.

[[layer]]
name = "a"
depth = 4 # far

# Only about b.
[[layer]]
name = "b"
parallax = 0.5
repeat = [500, 0]
mirror = true

[[layer]]
name = "c"
in_front_of = "b"

[[sprite]]
name = "rock"
layer = "b"
color = "#f00"
size = [20, 20]
positions = [[-100, 0], [30, 40]] # two
"##;

fn edit(session: &mut Session, json: &str) -> String {
    let text = session.edited(&serde_json::from_str::<Edit>(json).unwrap()).unwrap();
    assert_eq!(session.play(text.clone(), false).error, None, "{text}");
    text
}

fn rocks() -> Session {
    playing(&THREE_LAYERS.replace("name = \"rock\"\n", ""))
}

#[test]
fn swapped_layers_change_order_and_depth_and_keep_their_comments() {
    let order = |session: &Session| -> Vec<(String, f64)> {
        let layers = crate::layer_list::own_layers(session.player.stage());
        layers.map(|(_, layer)| (layer.name().into(), layer.parallax.factor[0])).collect()
    };
    let mut session = rocks();
    let text = edit(&mut session, r#"{"swap": ["a", "b"]}"#);
    assert_eq!(order(&session), [("b".into(), 0.25), ("a".into(), 0.5), ("c".into(), 1.0)]);
    assert!(text.contains("# About the layers.\n\n# Only about b.\n[[layer]]\nname = \"b\""), "{text}");
    assert!(text.contains("depth = 4 # far"), "{text}");
    edit(&mut session, r#"{"swap": ["a", "c"]}"#);
    assert_eq!(order(&session), [("b".into(), 0.25), ("c".into(), 0.5), ("a".into(), 1.0)]);
}

#[test]
fn any_two_layers_of_any_demo_can_change_places() {
    for name in multiplane_assets::SCENES {
        let mut session = playing(&String::from_utf8_lossy(multiplane_assets::file(&format!("{name}.toml")).unwrap()));
        let names = |session: &Session| -> Vec<String> {
            crate::layer_list::own_layers(session.player.stage()).map(|(_, layer)| layer.name().into()).collect()
        };
        let mut wanted = names(&session);
        let Some(last) = wanted.len().checked_sub(1).filter(|&last| last > 0) else { continue };
        edit(&mut session, &format!(r#"{{"swap": ["{}", "{}"]}}"#, wanted[0], wanted[last]));
        wanted.swap(0, last);
        assert_eq!(names(&session), wanted, "{name}");
    }
}

#[test]
fn each_addition_loads_has_sliders_that_match_its_text_and_can_be_removed() {
    let mut session = rocks();
    let before = session.release();
    for addition in [r#"{"weather": "snow"}"#, r#""water""#, r#""floor""#, r#""light""#, r#""day""#, r#""zone""#] {
        edit(&mut session, &format!(r#"{{"add": {addition}}}"#));
    }
    let names: Vec<String> = session.things().into_iter().map(|thing| thing.name).collect();
    assert_eq!(names, ["snow", "water", "floor", "light", "day", "zone"]);

    let first = index_of(&session, Some("snow"), "Count");
    let text = (first..session.sliders().len()).map(|index| session.slide(index, index as f64 / 64.0)).last().unwrap();
    let values = |session: &Session| session.sliders().iter().map(|slider| slider.value).collect::<Vec<_>>();
    assert_eq!(values(&playing(&text))[first..], (first..first + 14).map(|n| n as f64 / 64.0).collect::<Vec<_>>());
    assert_eq!(values(&session), values(&playing(&text)));
    assert_eq!(session.player.world().query::<&Weather>().iter().next().unwrap().count, first as f64 / 64.0);

    let mut text = String::new();
    while let Some(thing) = session.things().pop() {
        text = edit(&mut session, &format!(r#"{{"remove": ["{}", {}]}}"#, thing.table, thing.index));
    }
    assert_eq!(text, before);
}

#[test]
fn removing_a_table_keeps_the_comments_that_stand_apart_from_it() {
    let mut session =
        playing("version = 1\n\n# Lamps\n\n# Red\n[[light]]\nradius = 1\n\n# Blue\n[[light]]\nradius = 2\n");
    assert_eq!(
        edit(&mut session, r#"{"remove": ["light", 0]}"#),
        "version = 1\n\n# Lamps\n\n# Blue\n[[light]]\nradius = 2\n"
    );
    assert_eq!(edit(&mut session, r#"{"remove": ["light", 0]}"#), "version = 1\n\n# Lamps\n");
}

fn handles(session: &Session) -> Vec<(String, [f64; 2])> {
    let described = |handle: serde_json::Value| {
        let edges: [f64; 4] = serde_json::from_value(handle["edges"].clone()).unwrap();
        (handle["key"].as_str().unwrap().into(), [(edges[0] + edges[2]) / 2.0, (edges[1] + edges[3]) / 2.0])
    };
    session.handles().iter().map(|handle| described(serde_json::to_value(handle).unwrap())).collect()
}

#[test]
fn any_copy_of_a_prop_stays_under_the_pointer_while_the_camera_moves() {
    for copy in 0..4 {
        let mut session = rocks();
        session.player.pan([9000.0, 0.0]);
        let (key, middle) = handles(&session).swap_remove(copy);
        session.grab(&key, middle);
        session.player.pan([100.0, 0.0]);
        session.drag_to([600.0, 200.0]);
        assert!(handles(&session).contains(&(key, [600.0, 200.0])));
        let text = session.release();
        assert!(text.ends_with("]] # two\n"), "{text}");
        session.play(text, false);
        assert!(handles(&session).iter().any(|(_, middle)| *middle == [600.0, 200.0]), "{:?}", handles(&session));
    }
}

#[test]
fn a_light_at_a_depth_and_a_zone_are_dragged_in_world_units() {
    let mut session =
        playing("version = 1\n[[light]]\nradius = 9\ndepth = 2\n[[zone]]\npolygon = [[0, 0], [40, 0], [0, 40]]\n");
    let mut text = String::new();
    for (key, [x, y]) in handles(&session) {
        session.grab(&key, [x, y]);
        session.drag_to([x + 10.0, y - 5.0]);
        text = session.release();
    }
    assert!(text.contains("position = [20, -10]") && text.contains("[[10, -5], [50, -5], [10, 35]]"), "{text}");
    assert_eq!(session.player.world().query::<&Light>().iter().next().unwrap().position, [20.0, -10.0]);
}
