//! A damaged part of a Tiled map costs only itself, and one warning.

use std::io::Write;

use base64::Engine;
use multiplane_core::*;
use multiplane_formats::*;

use crate::{rig::*, tiled::corners};

fn load(map: &str) -> Result<MapRig, Problem> {
    let files: [(&str, &[u8]); 6] = [
        ("map", map.as_bytes()),
        ("cut.png", &png(64, 32)[..60]),
        ("cut.tsx", b"<tileset>\n<image"),
        ("loop.tx", b"<template><object template='./loop.tx'/></template>"),
        ("bare.tx", b"<template/>"),
        ("deep.tsx", &b"<tileset>".repeat(101)),
    ];
    MapRig::with(&files, MapOptions::default(), false)
}

#[track_caller]
fn with_one_warning(map: &str, words: &str) -> MapRig {
    let rig = load(map).unwrap_or_else(|problem| panic!("{problem}"));
    let warnings: Vec<String> = rig.map.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?} should be one with {words:?}");
    rig
}

#[test]
fn a_bad_tile_id_costs_its_cell() {
    let json = |ids: &str| {
        format!(
            r#"{{"type":"map","width":2,"height":2,"tilewidth":16,"tileheight":16,"layers":[{{"type":"tilelayer","data":[{ids}]}}],
                "tilesets":[{{"image":"t.png","tilewidth":16,"tileheight":16}}]}}"#
        )
    };
    let xml = |layer: &str| tmx("", &format!("{SHEET}\n{layer}"));
    let not_a_number = "a tile id is not a whole number from 0 to 4294967295, in the cell 1, 0 (the first of 2)";
    let cases = [
        (
            xml(&tiles("1,9,9,1")),
            "map:2: in the layer \"ground\": the tile id 9 is in no tileset, in the cell 1, 0 (the first of 2)",
        ),
        (xml(&tiles("1,x,-1,1")), not_a_number),
        (
            xml("<layer><data><tile gid='1'/><tile gid='x'/><tile gid='1.5'/><tile gid='1'/></data></layer>"),
            not_a_number,
        ),
        (json("1,null,-1,1"), not_a_number),
    ];
    for (map, words) in cases {
        assert_eq!(corners(&mut with_one_warning(&map, words)), [[0, 0], [16, 16]]);
    }
}

#[test]
fn a_lost_tileset_costs_its_own_tiles() {
    let inline =
        |inside: &str| format!("<tileset firstgid='3' name='b' tilewidth='16' tileheight='16'>{inside}</tileset>");
    let cases = [
        (
            inline("<image source='no.png'/>"),
            "in the tileset \"b\": cannot read the image \"no.png\": there is no such file",
        ),
        (inline("<image source='cut.png'/>"), "\"cut.png\": it is damaged or cut off"),
        (inline("<image><data/></image>"), "cannot read its embedded image"),
        (inline("<tile id='0'><image source='no.png'/></tile>"), "in the tile 0 of the tileset \"b\": cannot read"),
        (inline("<tile id='0' x='60' width='9'><image source='t.png'/></tile>"), "its rectangle is outside its image"),
        ("<tileset firstgid='3' margin='wide'/>".into(), "margin must be a number"),
        ("<tileset firstgid='3' source='no.tsx'/>".into(), "cannot read the tileset \"no.tsx\": there is no such file"),
        ("<tileset firstgid='3' source='cut.tsx'/>".into(), "\"cut.tsx\" at line 2: this is not valid XML"),
    ];
    for (tileset, words) in cases {
        // The sheet has a third tile too, which must not stand in for the lost one.
        let map = tmx("", &format!("{SHEET}{tileset}{}", tiles("1,3,3,2")));
        assert_eq!(corners(&mut with_one_warning(&map, words)), [[0, 0], [16, 16]]);
    }
}

#[test]
fn a_lost_frame_is_blank_and_keeps_its_time() {
    let frames = [1, 99, 2].map(|id| format!("<frame tileid='{id}' duration='100'/>")).concat();
    let set = SHEET.replace("</tileset>", &format!("<tile id='0'><animation>{frames}</animation></tile></tileset>"));
    let map = tmx("", &format!("{set}{}", tiles("1,0,0,0")));
    let mut rig = with_one_warning(&map, "in the tile 0 of the tileset \"\": its animation names the tile 99");
    let texel_at = |time| {
        rig.stage.time = time;
        rig.seen([0.0; 2])[0][2]
    };
    assert_eq!([0.05, 0.15, 0.25, 0.35].map(texel_at), [16, 0, 32, 16]);
}

#[test]
fn a_damaged_layer_or_object_leaves_the_others() {
    let objects = |objects: &str| format!("<objectgroup name='o'>{objects}</objectgroup>");
    let cases = [
        (tiles("1,1,1"), "in the layer \"ground\": it has 3 tiles, but its size calls for 4"),
        ("<layer><data encoding='base64'>?</data></layer>".into(), "its tile data is not base64"),
        ("<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>".into(), "cannot be unpacked"),
        ("<imagelayer name='sky'><image source='no.png'/></imagelayer>".repeat(2), "\"sky\": cannot read the image"),
        (objects("<object id='4' x='left'/>"), "in the object \"4\" of the layer \"o\": x must be a number"),
        (objects("<object><polygon points='0,0 1'/></object>"), "a polygon has a bad point"),
        (objects(&"<object template='no.tx'/>".repeat(2)), "cannot read the template \"no.tx\""),
        (objects(&"<object template='loop.tx'/>".repeat(2)), "the template \"loop.tx\" includes itself"),
        (objects("<object template='bare.tx'/>"), "the template \"bare.tx\" has no object"),
    ];
    for (damaged, words) in cases {
        let map = tmx("", &format!("{SHEET}{damaged}{}", objects("<object gid='1' x='5' y='20'/>")));
        let mut rig = with_one_warning(&map, words);
        assert_eq!((corners(&mut rig), rig.map.objects().count()), (vec![[5, 4]], 1), "{words}");

        // With nothing else in the map, the damage is an error.
        let refusal = load(&tmx("", &format!("{SHEET}{damaged}"))).err().expect(words).to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_damaged_chunk_leaves_the_others() {
    let chunks = "<chunk x='-4' y='2' width='2' height='1'>1</chunk><chunk x='1' y='0' width='1' height='1'>1</chunk>";
    let map = tmx("infinite='1'", &format!("{SHEET}<layer><data>{chunks}</data></layer>"));
    assert_eq!(corners(&mut with_one_warning(&map, "calls for 2, in the chunk at -4, 2")), [[16, 0]]);
}

#[test]
fn an_object_that_has_lost_its_picture_is_still_there() {
    let set = "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='no.png'/><tile id='0' type='door'/></tileset>";
    let object = "<objectgroup><object gid='1' x='10' y='20' width='8' height='8'/></objectgroup>";
    for (set, words, class) in [(set, "no.png", "door"), ("", "the tile id 1 is in no tileset", "")] {
        let rig = with_one_warning(&tmx("", &format!("{set}{object}")), words);
        let (_, object) = rig.map.objects().next().unwrap();
        assert_eq!((&*object.class, object.bounds()), (class, Rect::new([10.0, 12.0], [18.0, 20.0])));
    }
}

#[test]
fn a_bad_setting_or_property_takes_its_default() {
    let layer = |attributes: &str, inside: &str| {
        tmx(
            "",
            &format!(
                "<group {attributes}>{inside}<imagelayer offsetx='3'><image source='t.png'/></imagelayer></group>"
            ),
        )
    };
    let cases = [
        (layer("opacity='NaN'", ""), "opacity must be a number, not \"NaN\", and is ignored"),
        (layer("offsetx='1,5'", ""), "offsetx must be a number"),
        (
            layer("", "<properties><property name='hp' type='int' value='x'/></properties>"),
            "property \"hp\" cannot be \"x\"",
        ),
    ];
    for (map, words) in cases {
        assert_eq!(corners(&mut with_one_warning(&map, words)), [[3, 0]]);
    }
}

#[test]
fn warnings_past_a_hundred_are_counted() {
    let rig =
        load(&tmx("", &format!("<objectgroup><object/>{}</objectgroup>", "<object x='?'/>".repeat(130)))).unwrap();
    assert_eq!((rig.map.warnings.len(), &*rig.map.warnings[100].cause), (101, "there are 30 more warnings"));
}

#[test]
fn a_limit_or_broken_syntax_refuses_the_whole_map() {
    let mut bomb = flate2::write::ZlibEncoder::new(vec![], Default::default());
    bomb.write_all(&[0; 1 << 20]).unwrap();
    let bomb = base64::engine::general_purpose::STANDARD.encode(bomb.finish().unwrap());
    let cases = [
        (
            format!("<layer><data encoding='base64' compression='zlib'>{bomb}</data></layer>"),
            "unpacks to more than 16 bytes",
        ),
        ("<layer width='99999' height='99999'/>".into(), "it is 99999 x 99999"),
        ("<group>".repeat(9999), "nested 100 deep"),
        ("<tileset firstgid='9' source='deep.tsx'/>".into(), "nested 100 deep"),
        ("<layer>".into(), "not valid XML"),
    ];
    for (body, words) in cases {
        let refusal = load(&tmx("", &format!("{SHEET}{}{body}", tiles("1,1,1,1")))).err().expect(words).to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_light_that_makes_no_sense_is_named_and_left_out() {
    let light = |radius: &str| {
        format!(
            "<object id='7' type='scene_light' x='3' y='4'><properties><property name='radius' value='{radius}'/></properties></object>"
        )
    };
    let rig = MapRig::new(&tmx("", &format!("<objectgroup>{}{}</objectgroup>", light("wide"), light("50"))));
    let radii: Vec<_> = rig.map.items.iter().map(|item| item.light.as_ref().map(|light| light.radius)).collect();
    assert_eq!(radii, [None, Some(50.0)]);
    let warning = rig.map.warnings[0].to_string();
    assert!(warning.starts_with("map: in the object \"scene_light\" (id 7, at 3, 4), radius must be"), "{warning}");
}
