use multiplane_core::*;
use multiplane_formats::read_scene;

use crate::rig::*;

#[test]
fn each_fault_names_its_line_and_cause() {
    let faults = [
        ("[[weather]]\npreset = 'hail'", "3: preset must be \"snow\" or \"rain\" or"),
        ("[[weather]]\ncount = 3e6", "3: count must be a number from 0 to 2e6, not 3e6"),
        ("[[weather]]\ndepth = [4, 1]", "3: depth must be the near depth first and then the far one, not [4, 1]"),
        ("[[weather]]\ndepth = inf", "3: depth must be a number from 0.001 to 1e6, not inf"),
        ("[[weather]]\ncolor = []", "3: color must be one value, or a list of up to four, not []"),
        ("[[weather]]\nfps = 8", "3: this key needs an image"),
        ("[[light]]\nradius = -3", "3: radius must be a number from 0.001 to 1e9, not -3"),
        ("[[light]]\ncolor = '#fff'", "2: light needs the key \"radius\""),
        (
            "layer = { name = 'a', screen_anchor = [0, 0] }\nlight = { layer = 'a', radius = 1 }",
            "3: a layer that is fixed",
        ),
        ("[day]\nlength = 9", "2: a day needs keys"),
        ("[day]\nlength = 9\nkeys = [{ at = 2 }]", "4: at must be a number from 0 to 1, not 2"),
        ("[camera]\ngrade = { lut = 'level.toml' }", "3: level.toml:1: \"version\" is neither a keyword nor a number"),
        ("[[layer]]\nname = 'a'\nmask = 'a'", "4: a layer cannot mask itself"),
        ("[[sprite]]\ncamera = 'a'", "3: unknown camera with to_image \"a\""),
        ("[[emitter]]\nrate = 1\nburst = 1", "4: give rate or burst, not both"),
        ("[[emitter]]\nlife = 100\nrate = 1e5", "4: rate times life is over the limit of 2000000 particles at once"),
        ("[[emitter]]\non = 'nobody'", "3: unknown sprite \"nobody\""),
        ("[[floor]]\ny = 9\ndepth = 2", "4: depth must be a near depth and a greater far depth in [ ], not 2"),
        ("[[floor]]\ny = 9\ndepth = [1, 2]", "2: a floor needs an image or a color"),
        ("[[floor]]\ny = 9\ndepth = [1, 2]\nreflect = 2", "5: reflect must be a number from 0 to 1, not 2"),
        ("[[layer]]\nname = 'a'\nripple = 2", "4: ripples move a reflection, so this key needs the key \"reflect\""),
        ("[[sprite]]\nname = 'a'\ndepth = [1, 2]", "4: only a scatter can have a range of depths"),
        ("[[event]]\ntime = 1\nweather = { thickness = 0 }", "4: a change of weather needs a [[weather]]"),
        ("[camera]\nhalf_lief = 1", "3: unknown key \"half_lief\"; did you mean \"half_life\"?"),
        ("[[sprite]]\nopacity = 1", "3: unknown key \"opacity\"; did you mean \"color\"?"),
        ("[[layer]]\nopacity = 1", "3: unknown key \"opacity\"; did you mean \"tint\"?"),
        ("[camera]\nzoom = nan", "3: zoom must be a number from 0.0001 to 10000, not nan"),
        ("[camera]\nhalf_life = -1", "3: half_life must be a number from 0 to 1e9, not -1"),
        ("[camera]\nbounds = { min = [5, 0], max = [1, 9] }", "3: in bounds, min is beyond max"),
        ("[camera]\nfollow = 'her'\n[[sprite]]\nname = 'hero'", "3: unknown sprite \"her\"; did you mean \"hero\"?"),
        ("[camera]\nfollow = 'a'\nposition = [0, 0]", "4: give follow or position, not both"),
        (
            "[[layer]]\nname = 'hills'\n[[sprite]]\nname = 'a'\nlayer = 'hils'",
            "6: unknown layer \"hils\"; did you mean \"hills\"?",
        ),
        ("[[layer]]\nname = 'a'\n[[layer]]\nname = 'a'", "4: there is a layer named \"a\" already"),
        ("[[layer]]\nname = 'a'\nrepeat = [2e-12, 0]", "4: repeat must be 0, or a length from 0.001 to 1e9, not 2e-12"),
        ("[[layer]]\nparallax = [1, 1]", "2: layer needs the key \"name\""),
        ("[[sprite]]\ncolor = 'red'", "3: color must be \"#rrggbb\" or \"#rrggbbaa\", not 'red'"),
        ("[[sprite]]\ncolor = '#fff'\nsize = [1e30, 1]", "4: size must be a number from 0.001 to 1e9, not 1e30"),
        ("[[sprite]]\ncolor = '#fff'", "2: a sprite needs an image, or a color and a size"),
        ("[[sprite]]\nname = 'a'\nposition = [1]", "4: position must be a pair of values in [ ], not [1]"),
        ("[[sprite]]\nimage = 'absent.png'", "3: cannot read the image \"absent.png\": there is no such file"),
        ("[[sprite]]\nimage = 'cut.png'", "3: cannot read the image \"cut.png\": it is damaged or cut off"),
        ("[[sprite]]\nimage = 'level.toml'", "3: cannot read the image \"level.toml\": it is not a PNG"),
        (
            "[[sprite]]\nimage = 'art/sheet.png'\nregion = [60, 0, 8, 8]",
            "4: region must be [x, y, width, height] inside the 64 x 32",
        ),
        (
            "[[sprite]]\nimage = 'art/sheet.png'\nsheet = [2, 1]\nframe = 2",
            "5: frame must be a whole number from 0 to 1",
        ),
        ("[[sprite]]\nimage = \"art\\sheet.png\"", "write a path with / or in 'single quotes'"),
        ("background = #fff", "2: "),
        ("[[zone]]\nzoom = 2", "2: a zone needs a min and a max"),
        ("[[zone]]\nmin = [0, 0]\nmax = [0, 5]", "2: this zone has no area"),
        ("[[zone]]\npolygon = []", "3: in the zone, "),
        (
            "[[camera.shot]]\nname = 'boss'\n[[zone]]\ncenter = [0, 0]\nradius = 5\nshot = 'bos'",
            "7: unknown shot \"bos\"; did you mean \"boss\"?",
        ),
        ("[camera]\nrail = { curve = [[1, 1], [1, 1]] }", "3: in the rail, "),
        ("[camera]\nrail = 'track'", "3: a rail can be named only in a scene with a map"),
        ("[camera]\nsequence = { cues = [] }", "3: a sequence needs at least one cue"),
        (
            "[camera]\nsplit = { between = ['a', 'a'] }\n[[sprite]]\nname = 'a'",
            "3: a split must be between two different sprites",
        ),
    ];
    for (text, message) in faults {
        let said = try_scene(format!("version = 1\n{text}").as_bytes()).err().expect(text).to_string();
        assert!(said.starts_with("level.toml:") && said.contains(message), "{text:?} gave {said}");
    }
}

#[test]
fn a_key_is_suggested_only_if_it_is_close() {
    let cause = |table: &str, key: &str| {
        try_scene(format!("version = 1\n[{table}]\n{key} = 1").as_bytes()).err().unwrap().cause
    };
    for (table, key) in [("sprite", "flicker"), ("world", "gravity"), ("camera", "speed"), ("sprite", "x")] {
        assert_eq!(cause(table, key), format!("unknown key \"{key}\""));
    }
    for (table, key, meant) in [
        ("light", "flikcer", "flicker"),
        ("layer", "paralax", "parallax"),
        ("camera", "halfLife", "half_life"),
        ("sprite", "pos", "position"),
        ("sprite", "shadow", "casts_shadow"),
    ] {
        assert_eq!(cause(table, key), format!("unknown key \"{key}\"; did you mean \"{meant}\"?"));
    }
}

#[test]
fn avoid_conflicts_only_with_a_chat_box_that_is_on() {
    let read = |is_on: bool| {
        let text = format!("version = 1\n[comments]\nbox = {is_on}\navoid = [{{ min = [0, 0], max = [9, 9] }}]");
        try_scene(text.as_bytes()).err().map(|problem| problem.cause)
    };
    assert_eq!([read(false), read(true)], [None, Some("give box or avoid, not both".into())]);
}

#[test]
fn likely_slips_are_warned_of() {
    let slips = [
        (
            "[[layer]]\nname = 'Actor'",
            "level.toml:2: this adds a layer \"Actor\"; to change \"actor\", match its spelling",
        ),
        ("[[sprite]]\nimage = 'art/sheet.png'\nsheet = [3, 1]", "level.toml:4: 64 x 32 pixels do not divide"),
        ("[[layer]]\nname = 'a'\nrepeat = ['auto', 0]", "level.toml:4: the layer has nothing to repeat"),
    ];
    for (text, message) in slips {
        let said: Vec<_> = scene(text).scene.warnings.iter().map(ToString::to_string).collect();
        assert!(said.len() == 1 && said[0].starts_with(message), "{said:?}");
    }
}

#[test]
fn the_version_is_checked_before_the_keys() {
    let said = |text: &str| try_scene(text.as_bytes()).err().unwrap().to_string();
    assert!(said("version = 2\nnovelty = 1").contains("version 2 needs a newer Multiplane"));
    assert!(said("").contains("version = 1"));
    assert!(said("verison = 1").contains("did you mean \"version\""));
}

#[test]
fn absurd_amounts_are_refused_before_they_are_built() {
    let many = "version = 1\ngrid = [{ name = 'g', size = [200, 200], cell = [1, 1] }]\n\
                sprite = [{ grid = 'g', image = 'art/sheet.png', scatter = { count = 999999, area = { min = [0, 0], max = [1, 1] } } }]";
    assert!(try_scene(many.as_bytes()).err().unwrap().cause.contains("at most 2000000 sprites"));
    assert!(try_scene(format!("version = 1\na = {}", "[".repeat(100_000)).as_bytes()).is_err());

    // A GIF's header, claiming 60,000 pixels a side.
    let bomb = b"GIF89a\x60\xea\x60\xea\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    let files = [("a.toml", &b"version = 1\n[[sprite]]\nimage = 'b.gif'"[..]), ("b.gif", bomb)];
    let problem = read_scene("a.toml", &in_memory(&files), &mut Stage::new([1, 1])).unwrap_err();
    assert!(problem.cause.contains("60000 x 60000"), "{problem}");
}

#[test]
fn invalid_camera_and_event_settings_say_why() {
    const SPRITES: &str = "sprite = [{ name = 'a' }, { name = 'b' }]\n";
    let faults = [
        (
            "camera = { bounds = { polygon = [[0, 0], [9, 9], [9, 0], [0, 9]] } }",
            "crosses itself: the edges from its points 1 and 3 meet",
        ),
        ("camera = { group = { members = [] } }", "at least one member"),
        ("camera = { rail = { points = [[0, 0]] } }", "at least 2 different points"),
        ("camera = { preset = 'platformer' }", "needs a sprite to follow"),
        ("camera = { follow = 'a', shot = [{}] }", "give shot or follow, not both"),
        ("event = [{ time = 1, priority = 2 }]", "to be a shot"),
        ("event = [{ time = 1, zoom = 2 }]\ncamera = { shot = [{}] }", "neither shots nor a group"),
        ("event = [{ time = 1, follow = 'b' }]\ncamera = { group = { members = ['a'] } }", "neither shots nor a group"),
        ("event = [{ time = 1 }]", "needs one of these actions"),
        ("event = [{ time = 1, cut = true, travel = 1 }]", "travel needs the event to have a follow"),
        ("event = [{ time = 1, cut = true, about = [0, 0] }]", "about needs the event to have a zoom"),
    ];
    for (text, cause) in faults {
        let problem = try_scene(format!("version = 1\n{SPRITES}{text}").as_bytes()).err().unwrap();
        assert!(problem.line == Some(3) && problem.cause.contains(cause), "{problem}");
    }
}

#[test]
fn a_markdown_fence_or_a_no_break_space_is_named() {
    let cases = [
        ("```toml\nversion = 1\n```", "1: the Markdown fence \"```toml\" is not TOML"),
        ("version = 1\n~~~", "2: the Markdown fence"),
        ("version\u{a0}= 1", "1: there is a no-break space (U+00A0)"),
        ("version =\u{a0}1", "1: there is a no-break space"),
        ("version = 1\u{202f}", "1: there is a no-break space (U+202F)"),
        ("version = 1\n[camera]\n\u{a0}\u{a0}zoom = 2\n\u{a0}rotation = 1", "3: there is a no-break space"),
        ("version = 1\n\u{a0}\n", "2: there is a no-break space"),
        ("version = 1\n[camera]\nposition = [1,\u{a0}2]", "3: there is a no-break space"),
    ];
    for (text, want) in cases {
        let said = try_scene(text.as_bytes()).err().expect(text).to_string();
        assert!(said.contains(want), "{text:?} gave {said}");
    }

    // In a string or a comment it is valid, and is not blamed for another mistake on its line.
    assert!(scene("sprite = { name = 'a\u{a0}b' } #\u{a0}").find("a\u{a0}b").is_some());
    let problem = try_scene("version = 1\nsprite = { name = 'a\u{a0}b' ]".as_bytes()).err().unwrap();
    assert!(!problem.cause.contains("no-break"), "{problem}");
}

#[test]
fn a_failed_read_leaves_the_stage_as_it_was() {
    let text = b"version = 1\nbackground = '#123'\nlayer = { name = 'a' }\nsprite = { image = 'art/sheet.png' }\ncamera = { follow = 'c' }";
    let mut stage = Stage::new([1, 1]);
    assert!(with_scene_files(text, |files| read_scene("level.toml", files, &mut stage)).is_err());
    assert_eq!((stage.textures.iter().len(), stage.layers, stage.background), (0, Layers::default(), Color::BLACK));
}
