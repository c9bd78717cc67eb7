//! The player from outside, on files in memory.

use std::{io, path::Path};

use multiplane_core::{CommentDisplay, Frame, Transform};
use multiplane_player::{Error, Hud, Input, Loader, Options, Player};

const STILL: [f64; 2] = [0.0; 2];
const SCENE: &str = "version = 1\n[[sprite]]\nname = 'box'\ncolor = '#f00'\nsize = [40, 40]\nvelocity = [10, 0]\n";

/// Every file but those named "missing" holds this text.
fn files(text: &str) -> impl Fn(&Path) -> io::Result<Vec<u8>> {
    move |path| if path.ends_with("missing") { Err(io::ErrorKind::NotFound.into()) } else { Ok(text.into()) }
}

fn options(inputs: impl IntoIterator<Item = Input>) -> Options {
    let mut options = Options::default();
    options.inputs.extend(inputs);
    options.size = [400, 300];
    options
}

fn file(name: &str) -> Input {
    Input::File(name.into())
}

fn open(text: &str) -> Player {
    Player::open(options([file("scene.toml")]), &Loader::new(&files(text))).unwrap()
}

fn box_x(player: &Player) -> f64 {
    player.world().get::<&Transform>(player.scene().find("box").unwrap()).unwrap().position[0]
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-6, "{found} is not {wanted}");
}

#[test]
fn a_panned_camera_returns_to_its_target_at_the_same_moment() {
    let text = format!("{SCENE}[camera]\nfollow = 'box'\nhalf_life = 0\n");
    let mut player = open(&text);
    player.advance_to(2.0);
    player.pan([100.0, 0.0]);
    assert!(player.return_camera(&Loader::new(&files("version = 1\nzom = 2"))).is_err());
    assert!(player.is_panned());

    player.return_camera(&Loader::new(&files(&text))).unwrap();
    assert!(!player.is_panned());
    player.advance_to(3.0);
    assert_near(player.view().center()[0], 30.0);
}

#[test]
fn a_zoom_goes_half_of_its_ratio_in_a_half_life_while_paused_and_keeps_its_pixel() {
    let mut player = open(SCENE);
    player.paused = true;
    player.zoom_by(4.0, Some([300.0, 150.0]));
    player.update(0.05, STILL, STILL);
    assert_near(player.view().zoom(), 2.0);
    for _ in 0..20 {
        player.update(0.05, STILL, STILL);
    }
    assert_near(player.view().zoom(), 4.0);
    assert_near(player.view().screen_to_world([300.0, 150.0])[0], 100.0);
    assert_eq!(box_x(&player), 0.0);
}

#[test]
fn a_reload_keeps_the_moment_and_the_view_and_a_restart_does_not() {
    let mut player = open(SCENE);
    player.pan([30.0, 0.0]);
    player.zoom_by(2.0, None);
    for _ in 0..8 {
        player.update(0.25, STILL, STILL);
    }
    let faster = SCENE.replace("[10, 0]", "[50, 0]");
    player.reload(&Loader::new(&files(&faster))).unwrap();
    assert_near(box_x(&player), 100.0);
    assert_near(player.view().center()[0], 30.0);
    assert_near(player.view().zoom(), 2.0);

    player.restart(player.options().clone(), &Loader::new(&files(SCENE))).unwrap();
    assert_eq!((box_x(&player), player.view().center(), player.view().zoom()), (0.0, STILL, 1.0));
}

#[test]
fn a_failed_reload_keeps_playing_and_lists_the_file_that_is_missing() {
    let mut player = open(SCENE);
    let broken = SCENE.replace("color = '#f00'", "image = 'missing'");
    let broken = files(&broken);
    let loader = Loader::new(&broken);
    assert!(player.reload(&loader).unwrap_err().to_string().starts_with("scene.toml:4: "));
    assert_eq!(loader.paths(), [Path::new("scene.toml"), Path::new("missing")]);
    player.advance_to(3.0);
    assert_near(box_x(&player), 30.0);
}

#[test]
fn warnings_come_back_as_data_even_when_a_later_input_fails() {
    let comments = files("<i><d p='1,1,25,0'>good</d><d p='never'>bad</d></i>");
    let loader = Loader::new(&comments);
    let error = Player::open(options([file("a.xml"), file("missing")]), &loader).unwrap_err();
    assert_eq!(error.to_string(), "missing: there is no such file");
    let warnings = loader.take_warnings();
    assert_eq!(warnings.iter().map(|warning| &warning.file).collect::<Vec<_>>(), [Path::new("a.xml")]);
}

#[test]
fn two_scenes_are_refused() {
    let opened = Player::open(options([file("a.toml"), file("b.toml")]), &Loader::new(&files(SCENE)));
    assert!(matches!(opened, Err(Error::SeveralScenes)));
}

#[test]
fn live_comments_show_unless_they_are_blocked() {
    let mut options = options([Input::Live]);
    options.comments.blocked_words.push("spoiler".into());
    let mut player = Player::open(options, &Loader::new(&files(""))).unwrap();
    player.send_comment("hello", &Loader::new(&files("")));
    player.send_comment("a spoiler", &Loader::new(&files("")));
    player.update(0.25, STILL, STILL);
    player.fill(&mut Frame::default());
    let shown: u64 = player.world().query::<&CommentDisplay>().iter().map(|display| display.tally().shown).sum();
    assert_eq!(shown, 1);
}

#[test]
fn a_hidden_hud_draws_only_an_error() {
    let (mut player, mut hud, mut frame) = (open(SCENE), Hud::default(), Frame::default());
    hud.shows_help = false;
    player.fill(&mut frame);
    hud.paint(&player, &mut frame);
    assert_eq!(frame.flatten().count(), 1);
    hud.error = Some("oh".into());
    hud.paint(&player, &mut frame);
    assert!(frame.flatten().count() >= 4, "the box, a background and two letters");
}

#[test]
fn the_hud_keeps_off_the_newest_messages_of_a_chat_box() {
    let mut options = options([Input::Live]);
    options.comments.chat_box = Some(multiplane_player::BoxPlace::Full);
    let player = Player::open(options, &Loader::new(&files(""))).unwrap();
    let mut frame = Frame::default();
    frame.begin(player.stage());
    Hud::default().paint(&player, &mut frame);
    let lowest = frame.flatten_all().flat_map(|flat| flat.corners()).map(|[_, y]| y).reduce(f32::max);
    assert!(lowest.is_some_and(|y| y < 150.0), "{lowest:?}");
}

fn map_with_text(attributes: &str, text: &str) -> Player {
    let object =
        format!("<object id='1' x='20' y='30' width='100' height='80'><text {attributes}>{text}</text></object>");
    let map =
        format!("<map width='20' height='15' tilewidth='16' tileheight='16'><objectgroup>{object}</objectgroup></map>");
    Player::open(options([file("a.tmx")]), &Loader::new(&files(&map))).unwrap()
}

#[test]
fn a_maps_text_is_wrapped_and_aligned_in_its_box_and_stays_text() {
    let mut player = map_with_text("wrap='1' halign='right' valign='bottom'", "Beware of the dog\n&lt;color=red>");
    let mut frame = Frame::default();
    player.fill(&mut frame);
    let world = player.world();
    let mut labels =
        world.query::<(multiplane_core::hecs::Entity, &multiplane_text::Label, &multiplane_core::Sprite)>();
    let boxed = |(entity, label, sprite): (_, &multiplane_text::Label, &multiplane_core::Sprite)| {
        (
            label.text().to_owned(),
            sprite.bounds(&multiplane_core::world_transform::<Transform>(world, entity).unwrap(), false),
        )
    };
    let mut lines: Vec<_> = labels.iter().map(boxed).collect();
    lines.sort_by(|a, b| a.1.min[1].total_cmp(&b.1.min[1]));
    assert_eq!(lines.iter().map(|(text, _)| &**text).collect::<Vec<_>>(), ["Beware of", "the dog", "<color=red>"]);
    lines.iter().for_each(|(_, rect)| assert_near(rect.max[0], 120.0));
    assert!(
        (lines[2].1.max[1] - 110.0).abs() < 1.0 && frame.flatten().count() == 25,
        "{lines:?} {}",
        frame.flatten().count()
    );
}

#[test]
fn text_past_the_limit_is_left_out_with_one_warning() {
    let (mut player, mut frame) = (map_with_text("", &"a ".repeat(50_001)), Frame::default());
    assert!(player.fill(&mut frame)[0].contains("more than 100000 bytes of text"));
    assert!(player.fill(&mut frame).is_empty() && frame.flatten().next().is_none());
}

#[test]
fn a_maps_text_keeps_its_place_among_the_objects_and_a_long_line_is_measured_once() {
    let text =
        format!("<object id='2' y='9' width='1e6' height='9'><text wrap='1'>{}</text></object>", "a ".repeat(49_000));
    let map = format!(
        "<map width='9' height='9' tilewidth='8' tileheight='8'><objectgroup><object id='1'/>{text}</objectgroup></map>"
    );
    let player = Player::open(options([file("a.tmx")]), &Loader::new(&files(&map))).unwrap();
    let mut roots = player.world().query::<&multiplane_core::Sprite>().with::<&multiplane_formats::MapObject>();
    assert_eq!(roots.iter().map(|sprite| sprite.z).collect::<Vec<_>>(), [1.0]);
}

#[test]
fn a_viewer_sees_a_map_sharp_whenever_its_scale_is_not_whole() {
    use multiplane_core::Filter::{Linear, Nearest, Sharp};
    let map = files("<map orientation='orthogonal' width='10' height='10' tilewidth='16' tileheight='16'/>");
    for (zoom, asked, wanted) in
        [(2.0, None, Nearest), (2.5, None, Sharp), (0.3, None, Sharp), (2.5, Some(Linear), Linear)]
    {
        let mut options = options([file("level.tmx")]);
        (options.zoom, options.filter) = (Some(zoom), asked);
        let mut player = Player::open(options, &Loader::new(&map)).unwrap();
        player.update(0.0, STILL, STILL);
        assert_eq!(player.stage().filter, wanted);
    }
}

/// A folder of 1,000 emotes, which counts the files that are read.
#[derive(Default)]
struct ManyEmotes(std::cell::RefCell<Vec<String>>);

impl multiplane_formats::Files for ManyEmotes {
    fn read(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
        if path.ends_with("feed.toml") {
            return Ok(b"version = 1\n[comments]\nfeed = { every = 1, lines = ['e3 hi', 'no :e4:'] }".into());
        }
        self.0.borrow_mut().push(path.file_name().unwrap().to_string_lossy().into());
        Ok(b"GIF89a\x01\0\x01\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;".into())
    }

    fn list_folder(&self, _: &std::path::Path) -> std::io::Result<Vec<std::path::PathBuf>> {
        Ok((0..1000).map(|number| format!("e{number}.gif").into()).collect())
    }
}

#[test]
fn only_the_emotes_that_are_named_are_read_from_a_folder() {
    for (input, read) in [(Input::Live, ["e7.gif", "e900.gif"]), (file("feed.toml"), ["e3.gif", "e4.gif"])] {
        let mut options = options([input]);
        options.comments.emotes = Some("emotes".into());
        let folder = ManyEmotes::default();
        let loader = Loader::new(&folder);
        let mut player = Player::open(options, &loader).unwrap();
        for line in ["e7 e7", "[e900] and e7"] {
            player.send_comment(line, &loader);
        }
        assert_eq!(*folder.0.borrow(), read);
        assert_eq!(loader.take_warnings(), []);
    }
}

#[test]
fn a_late_start_puts_the_camera_where_playing_would() {
    let scene = "version = 1\n[world]\nwrap = [500, 0]\n[camera]\nfollow = 'box'\nhalf_life = 0.2\n\
                 [[sprite]]\nname = 'box'\ncolor = '#f00'\nsize = [4, 4]\nvelocity = [37, 0]\n";
    let mut late = options([file("scene.toml")]);
    late.time = 36_000.0;
    let player = Player::open(late, &Loader::new(&files(scene))).unwrap();
    let camera = player.world().get::<&multiplane_core::Camera>(player.scene().cameras()[0]).unwrap();
    // An eased camera trails a steady target by its speed times the half-life over ln 2.
    let wanted = 37.0 * 36_000.0 - 37.0 * 0.2 / std::f64::consts::LN_2;
    let found = player.stage().view(&camera).unwrapped_center()[0];
    assert!((found - wanted).abs() < 0.01, "{found} is not {wanted}");
    assert!(!player.stage().fast_forward);
}
