use std::io::Write;

use base64::Engine;
use multiplane_core::*;
use multiplane_formats::*;

use crate::rig::*;

pub fn corners(rig: &mut MapRig) -> Vec<[i32; 2]> {
    rig.seen([0.0; 2]).iter().map(|quad| [quad[0], quad[1]]).collect()
}

#[test]
fn every_encoding_and_both_formats_give_the_same_picture() {
    let bytes: Vec<u8> = [1u32, 0, 6, 0x8000_0002].into_iter().flat_map(u32::to_le_bytes).collect();
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(vec![], Default::default()),
        flate2::write::GzEncoder::new(vec![], Default::default()),
    );
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let json = |layer: &str| {
        format!(
            r#"{{"type":"map","width":2,"height":2,"tilewidth":16,"tileheight":16,"tilesets":[{{"firstgid":1,"image":"t.png","tilewidth":16,"tileheight":16}}],"layers":[{{"type":"tilelayer","width":2,"height":2,{layer}}}]}}"#
        )
    };
    let mut maps = vec![
        tmx("", &format!("{SHEET}{}", tiles("\r\n1,0,\r\n6,2147483650\r\n"))),
        format!(
            "\u{feff}{}",
            tmx(
                "",
                &format!(
                    "{SHEET}<layer><data><tile gid='1'/><tile/><tile gid='6'></tile><tile gid='2147483650'/></data></layer>"
                )
            )
        ),
        json(r#""data":[1,0,6,2147483650]"#),
        json(r#""data":[1.0,"0",6e0,"2147483650"]"#),
        json(
            r#""chunks":[{"x":0,"y":0,"width":1,"height":2,"data":[1,6]},{"x":1,"y":1,"width":1,"height":1,"data":[2147483650]}]"#,
        ),
    ];
    for (compression, packed) in
        [("", bytes.clone()), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        let data = base64::engine::general_purpose::STANDARD.encode(packed);
        maps.push(tmx(
            "",
            &format!("{SHEET}<layer><data encoding='base64' compression='{compression}'>\n  {data}\n</data></layer>"),
        ));
        maps.push(json(&format!(r#""encoding":"base64","compression":"{compression}","data":"{data}""#)));
    }
    for (map, y_up) in maps.iter().flat_map(|map| [(map, false), (map, true)]) {
        let mut rig = MapRig::with(&[("map", map.as_bytes())], MapOptions::default(), y_up).unwrap();
        assert_eq!(
            rig.seen([0.0; 2]),
            [[0, 0, 0, 0, 16, 16], [0, 16, 16, 16, 16, 16], [16, 16, 31, 0, 16, 16]],
            "{map}"
        );
    }
}

#[test]
fn each_orientation_places_and_orders_its_cells() {
    let cases = [
        ("renderorder='left-up'", [[16, 16], [0, 16], [16, 0], [0, 0]], [32.0, 32.0]),
        ("orientation='isometric'", [[8, 0], [0, 8], [16, 8], [8, 16]], [32.0, 32.0]),
        (
            "orientation='staggered' staggeraxis='y' staggerindex='odd'",
            [[0, 0], [16, 0], [8, 8], [24, 8]],
            [40.0, 24.0],
        ),
        (
            "orientation='staggered' staggeraxis='x' staggerindex='even'",
            [[8, 0], [0, 8], [8, 16], [0, 24]],
            [24.0, 40.0],
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggeraxis='y' staggerindex='even'",
            [[8, 0], [24, 0], [0, 12], [16, 12]],
            [40.0, 28.0],
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggeraxis='x' staggerindex='odd'",
            [[0, 0], [12, 8], [0, 16], [12, 24]],
            [28.0, 40.0],
        ),
    ];
    for (attributes, want, size) in cases {
        let mut rig = MapRig::new(&tmx(attributes, &format!("{SHEET}{}", tiles("1,1,1,1"))));
        assert_eq!((corners(&mut rig), rig.map.extent.max), (want.into(), size), "{attributes}");
    }
}

#[test]
fn culling_never_loses_a_tile_at_the_edge_of_the_view() {
    let big = "<tileset firstgid='1' tilewidth='48' tileheight='32'><tileoffset x='-20' y='9'/><image source='t.png'/></tileset>";
    for orientation in ["'orthogonal'", "'isometric'", "'staggered' staggeraxis='x'", "'hexagonal' hexsidelength='6'"] {
        let chunk = format!(
            "<layer><data encoding='csv'><chunk x='-70' y='-70' width='140' height='140'>{}</chunk></data></layer>",
            ["1"; 19600].join(",")
        );
        let mut rig = MapRig::new(&tmx(&format!("infinite='1' orientation={orientation}"), &format!("{big}{chunk}")));
        let near = rig.seen([3.0, -7.0]);
        rig.stage.screen_size = [900; 2];
        let touches =
            |&[x, y, _, _, width, height]: &[i32; 6]| x < 203 && x + width > -197 && y < 193 && y + height > -207;
        assert_eq!(near, rig.seen([3.0, -7.0]).into_iter().filter(touches).collect::<Vec<_>>(), "{orientation}");
    }
}

#[test]
fn margins_offsets_diagonal_flips_colour_keys_and_animations() {
    let set = "<tileset firstgid='1' tilewidth='20' tileheight='10' margin='1' spacing='2'><tileoffset x='3' y='4'/><image source='t.png' trans='010d09'/>\
               <tile id='0'><animation><frame tileid='1' duration='100'/><frame tileid='2' duration='300'/></animation></tile></tileset>";
    // Flipped diagonally and then left to right, a tile is turned clockwise: its bottom left comes to the top left.
    let mut rig = MapRig::new(&tmx("", &format!("{set}{}", tiles("1,0,0,2684354562"))));
    assert_eq!(rig.seen([0.0; 2]), [[3, 10, 23, 1, 20, 10], [19, 16, 23, 10, 10, 20]]);
    rig.stage.time = 0.55;
    assert_eq!(rig.seen([0.0; 2])[0], [3, 10, 0, 0, 20, 10]);
}

#[test]
fn groups_add_offsets_and_multiply_parallax_and_tint() {
    let map = tmx(
        "parallaxoriginx='20' parallaxoriginy='-8'",
        "<group offsetx='5' parallaxx='0.5' opacity='0.5' tintcolor='#ff8000' mode='add'><properties><property name='autoscroll_x' type='float' value='3'/></properties>\
         <imagelayer offsetx='2' offsety='1' parallaxx='0.5' parallaxy='0' tintcolor='#80ffffff' mode='overlay'><image source='t.png'/></imagelayer>\
         <imagelayer tintcolor='ff0000'/></group><group visible='0'><imagelayer><image source='t.png'/></imagelayer></group>",
    );
    for (adds, want) in [(false, [7 + 60 + 6, 1 + 48]), (true, [7 + 90 + 6, 1 + 32])] {
        let mut options = MapOptions::default();
        options.add_parallax_origin = Some(adds);
        let mut rig = MapRig::with(&[("map", map.as_bytes())], options, false).unwrap();
        rig.stage.time = 2.0;
        assert_eq!(rig.seen([100.0, 40.0]), [[want[0], want[1], 0, 0, 64, 32]]);
        let frame = rig.frame([100.0, 40.0]);
        assert_eq!(
            (frame.flatten().next().unwrap().quad.color, frame.draws[0].blend, rig.map.warnings.len()),
            ([64, 32, 0, 64], Blend::Normal, 2)
        );
    }
}

#[test]
fn the_parallax_origin_counts_as_in_the_version_that_saved_the_map() {
    let left_edge = |version: &str, options: MapOptions| {
        let layer = "<imagelayer parallaxx='0.5'><image source='t.png'/></imagelayer>";
        let map = tmx(&format!("tiledversion='{version}' parallaxoriginx='20'"), layer);
        MapRig::with(&[("map", map.as_bytes())], options, false).unwrap().seen([100.0, 0.0])[0][0]
    };
    // Half of the camera's 100, less or plus the origin.
    let [subtracted, added] = [40, 60];
    for version in ["", "1.8.0", "1.9.2", "1.10.2", "2021.03.23"] {
        assert_eq!(left_edge(version, MapOptions::default()), subtracted, "{version}");
    }
    for version in ["1.10.91", "1.11", "1.11.2-45-gabcdef", "1.12.0", "2.0.0"] {
        assert_eq!(left_edge(version, MapOptions::default()), added, "{version}");
    }
    let mut subtracting = MapOptions::default();
    subtracting.add_parallax_origin = Some(false);
    assert_eq!(left_edge("1.11.2", subtracting), subtracted);
}

#[test]
fn objects_bring_their_templates_shapes_and_properties() {
    let files: [(&str, &[u8]); 3] = [
        ("関卡/a.tmx", br##"<map orientation="orthogonal" tilewidth="16" tileheight="16"><objectgroup name="things" offsetx="100">
            <object id="1" template="..\parts\crate.tj" x="10" y="50"><properties><property name="hp" type="int" value="5"/>
              <property name="loot" type="class"><properties><property name="tint" type="color" value="#80102030"/></properties></property>
              <property name="note">two
lines &amp; more</property></properties></object>
            <object name="camera_bounds" x="0" y="0" rotation="90"><polygon points="0,0 30,0 0,20"/></object></objectgroup></map>"##),
        ("parts/crate.tj", br#"{"type":"template","tileset":{"firstgid":7,"source":"set.tsx"},"object":{"gid":2147483655,"name":"crate","width":20,"height":10,
            "properties":[{"name":"hp","type":"int","value":1},{"name":"drift_x","type":"float","value":8}]}}"#),
        ("parts/set.tsx", br#"<tileset><tile id="0" type="prop" x="4" y="6" width="10" height="5"><image source="../t.png"/>
            <properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>"#),
    ];
    let mut rig = MapRig::with(&files, MapOptions::default(), false).unwrap();
    assert_eq!(rig.seen([110.0, 0.0]), [[110, 40, 13, 6, 20, 10]]);
    let objects: Vec<_> = rig.map.objects().collect();
    let (item, object) = &objects[0];
    assert_eq!((&*object.name, &*object.class, item.drift.as_ref().unwrap().move_zone), ("crate", "prop", [8.0, 0.0]));
    let loot = Property::Table([("tint".into(), Property::Color(Color::rgba(16, 32, 48, 128)))].into());
    let want = [Property::Number(5.0), Property::Bool(true), loot, Property::Text("two\nlines & more".into())];
    assert_eq!(["hp", "solid", "loot", "note"].map(|name| object.properties[name].clone()), want);
    near(rig.map.camera_bounds().rect().min, [80.0, 0.0]);
    near(objects[1].1.outline[1], [100.0, 30.0]);
}

#[test]
fn tile_objects_stand_on_their_feet_and_sort_by_y() {
    let objects = "<objectgroup><object gid='1' x='32' y='16'/><object gid='2' x='0' y='0'/></objectgroup>";
    assert_eq!(corners(&mut MapRig::new(&tmx("", &format!("{SHEET}{objects}")))), [[0, -16], [32, 0]]);
    assert_eq!(
        corners(&mut MapRig::new(&tmx("orientation='isometric'", &format!("{SHEET}{objects}")))),
        [[8, -16], [16, 8]]
    );
    let swapped = "<objectgroup><object gid='536870913' x='0' y='40' width='20' height='10'/></objectgroup>";
    assert_eq!(MapRig::new(&tmx("", &format!("{SHEET}{swapped}"))).seen([0.0; 2]), [[0, 20, 0, 0, 10, 20]]);
    let centred = format!(
        "{}{}",
        SHEET.replace("firstgid", "objectalignment='center' firstgid"),
        objects.replace("<objectgroup", "<objectgroup draworder='index'")
    );
    assert_eq!(corners(&mut MapRig::new(&tmx("", &centred))), [[24, 8], [-8, -8]]);
}

#[test]
fn an_image_layers_old_position_counts_only_in_xml_with_no_offset() {
    // Each is where Tiled 1.8's tmxrasterizer draws it.
    let cases = [
        ("x='5' y='7'", [5, 7]),
        ("x='0' y='7' offsetx='0' offsety='7'", [0, 7]),
        ("x='2' y='3' offsetx='5' offsety='7'", [5, 7]),
        ("y='3' offsety='7'", [0, 3]),
    ];
    for (attributes, want) in cases {
        let layer = format!("<imagelayer {attributes}><image source='t.png'/></imagelayer>");
        assert_eq!(corners(&mut MapRig::new(&tmx("", &layer))), [want], "{attributes}");
    }
    let json = r#"{"type":"map","tilewidth":1,"tileheight":1,"layers":[{"type":"imagelayer","image":"t.png","y":3,"offsety":7}]}"#;
    assert_eq!(corners(&mut MapRig::new(json)), [[0, 7]]);
}

#[test]
fn a_map_ignores_exif_rotation_and_a_scenes_sprite_follows_it() {
    // Orientation 6 is a quarter turn.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut photo = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut photo);
    image::ImageEncoder::set_exif_metadata(&mut encoder, exif.to_vec()).unwrap();
    encoder.encode_image(&image::RgbImage::new(32, 16)).unwrap();
    let map = tmx("", "<imagelayer><image source='a.jpg'/></imagelayer>");
    let files: [(&str, &[u8]); 3] =
        [("s", b"version = 1\nmap = 'm'\nsprite = [{ image = 'a.jpg' }]"), ("m", map.as_bytes()), ("a.jpg", &photo)];
    let scene = read_scene("s", &in_memory(&files), &mut Stage::new([20, 20])).unwrap();
    let items = scene.map.iter().flat_map(|map| map.items.clone()).chain(scene.sprites());
    let sizes: Vec<_> = items.map(|item| item.sprite.unwrap().size).collect();
    assert_eq!(sizes, [[32.0, 16.0], [16.0, 32.0]]);
}

#[test]
fn the_tileset_that_is_built_into_tiled_shows_nothing() {
    let marks = "<tileset firstgid='9' source=':/automap-tiles.tsx'/>";
    let mut rig = MapRig::new(&tmx("", &format!("{SHEET}{marks}{}", tiles("6,0,0,13"))));
    let seen = rig.seen([0.0; 2]);
    assert_eq!((seen[0], &seen[1][2..4]), ([0, 0, 16, 16, 16, 16], &[0, 0][..]));
}

#[test]
fn a_property_that_should_be_a_number_is_warned_of() {
    let with = |name: &str| format!("<properties><property name='{name}' value='fast'/></properties>");
    let (layer, object) = (with("autoscroll_x"), with("drift_y"));
    let rig =
        MapRig::new(&tmx("", &format!("<objectgroup name='a'>{layer}<object id='7'>{object}</object></objectgroup>")));
    assert_eq!(
        rig.map.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "map:1: in the layer \"a\": the property autoscroll_x is not a number, and is ignored",
            "map: in the object \"7\": the property drift_y is not a number, and is ignored"
        ]
    );
}

#[test]
fn isometric_objects_are_stacked_by_their_height_on_screen() {
    let objects = "<object gid='1' x='60' y='10'/><object gid='2' x='10' y='20'/>";
    let mut rig = MapRig::new(&tmx("orientation='isometric'", &format!("{SHEET}<objectgroup>{objects}</objectgroup>")));
    assert_eq!(rig.seen([0.0; 2]).iter().map(|quad| quad[2]).collect::<Vec<_>>(), [16, 0]);
}

#[test]
fn a_capsule_has_round_ends() {
    let rig = MapRig::new(&tmx("", "<objectgroup><object width='50' height='20'><capsule/></object></objectgroup>"));
    let (_, object) = rig.map.objects().next().unwrap();
    assert_eq!(object.shape, ObjectShape::Capsule);
    assert!(object.outline.iter().all(|[x, y]| ((x - x.clamp(10.0, 40.0)).hypot(y - 10.0) - 10.0).abs() < 1e-9));
    assert!(
        [[50.0, 10.0], [40.0, 0.0], [10.0, 20.0], [0.0, 10.0]]
            .iter()
            .all(|[x, y]| { object.outline.iter().any(|point| (point[0] - x).hypot(point[1] - y) < 1e-9) })
    );
}

#[test]
fn a_merge_conflict_is_quoted() {
    let text = tmx("", "\n<<<<<<< HEAD\n<layer/>");
    let problem = MapRig::with(&[("a.tmx", text.as_bytes())], MapOptions::default(), false).err().unwrap();
    assert!(problem.line == Some(2) && problem.cause.ends_with("at \"<<<<<<< HEAD\""), "{problem}");
}

#[test]
fn what_spoils_a_json_map_is_named() {
    let cases = [
        ("```json\n{\"defs\": {}}\n```", "a:1: this is not valid JSON: remove the Markdown fence around it"),
        ("// level 1\n{\"layers\": []}", "a:1: this is not valid JSON: remove the comment \"// level 1\""),
        (
            "{\"defs\": {},\n\"levels\": [NaN]}",
            "a:2: this is not valid JSON: expected value at line 2 column 12, at \"NaN]}\"",
        ),
    ];
    for (text, want) in cases {
        let problem = MapRig::with(&[("a", text.as_bytes())], MapOptions::default(), false).err().unwrap();
        assert_eq!(problem.to_string(), want);
    }
}

#[test]
fn an_empty_file_is_called_that() {
    let problem = MapRig::with(&[("a.tmx", b"\r\n")], MapOptions::default(), false).err().unwrap();
    assert_eq!(problem.to_string(), "a.tmx: the file is empty");
}
