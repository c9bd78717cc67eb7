//! What Tiled saves besides the picture.

use base64::Engine;
use multiplane_core::{scene::TileShape, *};
use multiplane_formats::*;

use crate::rig::*;

/// Tile 1 is a ramp that rises to the right, 4 high, and tile 2 has a line and a box.
const SHAPED: &str = "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='t.png'/>
    <tile id='0' type='ramp'><properties><property name='grip' type='float' value='0.5'/></properties>
        <objectgroup><object id='1' x='0' y='16'><polygon points='0,0 16,-4 16,0'/></object></objectgroup></tile>
    <tile id='1'><objectgroup>
        <object id='1' type='one_way' x='2' y='3'><polyline points='0,0 10,0'/></object>
        <object id='2' name='hot' x='1' y='8' width='4' height='6'><properties><property name='burn' value='yes'/></properties></object>
    </objectgroup></tile></tileset>";

fn shapes_at(rig: &MapRig, cell: [i32; 2]) -> Vec<TileShape> {
    let item = &rig.map.items[0];
    item.tiles.as_ref().unwrap().placed(&item.transform, rig.stage.y_up).shapes(cell).collect()
}

#[track_caller]
fn same_points(got: &[[f64; 2]], want: &[[f64; 2]]) {
    assert_eq!(got.len(), want.len());
    got.iter().zip(want).for_each(|(got, want)| near(*got, *want));
}

/// Tiled's manual: first swap x and y for the diagonal flag, then mirror left to right, then top to bottom.
#[test]
fn a_tiles_shape_takes_each_of_the_eight_flips() {
    for (flags, y_up) in (0..8u32).flat_map(|flags| [(flags, false), (flags, true)]) {
        let text = tmx("", &format!("{SHAPED}{}", tiles(&format!("0,0,0,{}", flags << 29 | 1))));
        let rig = MapRig::with(&[("map", text.as_bytes())], MapOptions::default(), y_up).unwrap();
        let want = [[0.0, 16.0], [16.0, 12.0], [16.0, 16.0]].map(|[x, y]| {
            let [x, y] = if flags & 1 != 0 { [y, x] } else { [x, y] };
            let [x, y] = [if flags & 4 != 0 { 16.0 - x } else { x }, if flags & 2 != 0 { 16.0 - y } else { y }];
            [16.0 + x, (16.0 + y) * if y_up { -1.0 } else { 1.0 }]
        });
        same_points(&shapes_at(&rig, [1, 1])[0].points, &want);
    }
}

#[test]
fn shapes_keep_their_class_and_move_with_their_layer() {
    let layer = tiles("2,0,0,3").replace("<layer", "<layer offsetx='100' offsety='-10'");
    let rig = MapRig::new(&tmx("", &format!("{SHAPED}{layer}")));
    let [line, block] = &shapes_at(&rig, [0, 0])[..] else { panic!("it should have two shapes") };
    assert_eq!((&*line.class, line.closed, &line.points[..]), ("one_way", false, &[[102.0, -7.0], [112.0, -7.0]][..]));
    assert_eq!((block.closed, block.bounds()), (true, Rect::new([101.0, -2.0], [105.0, 4.0])));
    assert!(shapes_at(&rig, [1, 1]).is_empty() && shapes_at(&rig, [1, 0]).is_empty());

    let layer = &rig.map.editor_layers[0];
    let ramp = layer.tile_data(1).unwrap();
    assert_eq!((&*ramp.class, &ramp.properties["grip"]), ("ramp", &Property::Number(0.5)));
    let hot = &layer.tile_data(2).unwrap().objects[1];
    assert_eq!((&*hot.name, &hot.properties["burn"]), ("hot", &Property::Text("yes".into())));
    assert_eq!(layer.tile_data(3), None);
}

#[test]
fn json_gives_the_same_shapes() {
    let rig = MapRig::new(
        r#"{"type":"map","width":1,"height":1,"tilewidth":16,"tileheight":16,"layers":[{"type":"tilelayer","data":[1]}],
        "tilesets":[{"firstgid":1,"image":"t.png","tilewidth":16,"tileheight":16,"tiles":[{"id":0,"objectgroup":{"type":"objectgroup",
        "objects":[{"id":1,"type":"ice","x":0,"y":16,"polygon":[{"x":0,"y":0},{"x":16,"y":-4},{"x":16,"y":0}]}]}}]}]}"#,
    );
    let shape = &shapes_at(&rig, [0, 0])[0];
    assert_eq!((&*shape.class, &shape.points[..]), ("ice", &[[0.0, 16.0], [16.0, 12.0], [16.0, 16.0]][..]));
}

#[test]
fn a_tile_object_scales_flips_and_turns_its_shapes() {
    // It is twice as wide, mirrored, and turned a quarter about its bottom left corner.
    let object = "<objectgroup><object id='1' gid='2147483649' x='100' y='50' width='32' height='16' rotation='90'/></objectgroup>";
    let rig = MapRig::new(&tmx("", &format!("{SHAPED}{object}")));
    same_points(&rig.map.objects().next().unwrap().1.shapes[0].points, &[[100.0, 82.0], [104.0, 50.0], [100.0, 50.0]]);
}

#[test]
fn a_damaged_shape_costs_only_itself() {
    let rig = MapRig::new(&tmx("", &format!("{}{}", SHAPED.replace("0,0 10,0", "0,0 ten"), tiles("2,0,0,0"))));
    assert_eq!(shapes_at(&rig, [0, 0]).len(), 1);
    let warnings: Vec<_> = rig.map.warnings.iter().map(Problem::to_string).collect();
    assert!(
        warnings.len() == 1 && warnings[0].contains("a polyline has a bad point, in a collision shape"),
        "{warnings:?}"
    );
}

#[test]
fn any_tile_of_a_tileset_can_be_put_in_a_cell() {
    let mut rig = MapRig::new(&tmx("", &format!("{SHAPED}{}", tiles("2,0,0,0"))));
    let layer = rig.map.editor_layers[0].clone();
    assert_eq!([0, 8, 9].map(|id| layer.tile(id).is_some()), [false, true, false]);
    let map = rig.map.items[0].tiles.as_mut().unwrap();
    let [ramp, other] = [1, 7].map(|id| map.add_tile(layer.tile(id).unwrap()));
    map.set_row([0, 0], &[other, ramp]);
    assert_eq!(rig.seen([0.0; 2]), [[0, 0, 32, 16, 16, 16], [16, 0, 0, 0, 16, 16]]);
    assert_eq!(shapes_at(&rig, [1, 0])[0].points[1], [32.0, 12.0]);
}

#[test]
fn a_layer_has_its_class_its_groups_and_their_properties() {
    let property = |name, value| format!("<property name='{name}' type='int' value='{value}'/>");
    let ground = tiles("1,0,0,0").replace("<data", &format!("<properties>{}</properties><data", property("a", 2)));
    let body = format!(
        "{SHEET}<group name='outer'><properties>{}{}</properties><group name='inner'>{}</group></group>
        <objectgroup name='things'><object id='1'/><object id='2' visible='0'/></objectgroup>
        <imagelayer name='sky'><image source='t.png'/></imagelayer>",
        property("a", 1),
        property("b", 1),
        ground.replace("<layer", "<layer class='solid'")
    );
    let map = MapRig::new(&tmx("", &body)).map;
    let told: Vec<_> = map.editor_layers.iter().map(|it| (&*it.name, &*it.class, it.kind, it.items.clone())).collect();
    let want = [
        ("ground", "solid", LayerKind::Tiles, 0..1),
        ("things", "", LayerKind::Objects, 1..3),
        ("sky", "", LayerKind::Image, 3..4),
    ];
    assert_eq!(told, want);
    let ground = &map.editor_layers[0];
    assert_eq!(ground.groups, ["outer", "inner"]);
    assert_eq!(["a", "b"].map(|name| ground.properties[name].number()), [Some(2.0), Some(1.0)]);
    assert_eq!(map.objects().map(|(_, object)| object.visible).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn properties_tell_their_types_and_references() {
    let properties = "<properties><property name='plain' value='x'/><property name='door' type='object' value='7'/>
        <property name='nobody' type='object' value='0'/><property name='mood' propertytype='Mood' value='cross'/>
        <property name='body' type='class' propertytype='Body'><properties>
            <property name='shape' type='class' propertytype='Circle'/><property name='mass' type='float' value='3'/>
        </properties></property></properties>";
    let map =
        MapRig::new(&tmx("", &format!("{properties}<objectgroup><object id='1'>{properties}</object></objectgroup>")))
            .map;
    let object = map.objects().next().unwrap().1;
    for details in [&map.details, &object.details] {
        assert_eq!(["plain", "mood", "body"].map(|name| details.type_of(name)), [None, Some("Mood"), Some("Body")]);
        assert_eq!(details.members("body").type_of("shape"), Some("Circle"));
        assert_eq!(details.references("door"), ["7"]);
        assert!(details.references("nobody").is_empty());
    }
    assert!(matches!(&object.properties["body"], Property::Table(members) if members["mass"] == Property::Number(3.0)));
}

#[test]
fn a_text_object_has_its_style_or_tileds_defaults() {
    let objects = "<objectgroup><object id='1' width='90' height='20'><text>Hello &amp; bye</text></object><object id='2'>
        <text fontfamily='Serif' pixelsize='9' wrap='1' color='#80ff0000' bold='1' italic='1' halign='center' valign='bottom'>b</text>
        </object></objectgroup>";
    let map = MapRig::new(&tmx("", objects)).map;
    let told = |index: usize| {
        let style = map.objects().nth(index).unwrap().1.text_style.clone().unwrap();
        (style.family, style.size, style.color, style.align, [style.wrap, style.bold, style.italic, style.underline])
    };
    assert_eq!(map.objects().next().unwrap().1.shape, ObjectShape::Text("Hello & bye".into()));
    assert_eq!(told(0), ("sans-serif".into(), 16.0, Color::BLACK, [0.0; 2], [false; 4]));
    assert_eq!(told(1), ("Serif".into(), 9.0, Color::rgba(255, 0, 0, 128), [0.5, 1.0], [true, true, true, false]));
}

#[test]
fn an_image_can_be_inside_the_file() {
    let data = base64::engine::general_purpose::STANDARD.encode(png(32, 32));
    let element = format!("<image format='png'><data encoding='base64'>\n {data}\n</data></image>");
    let with = |image: &str| {
        tmx("", &format!("<tileset firstgid='1' tilewidth='16' tileheight='16'>{image}</tileset>{}", tiles("0,4,0,0")))
    };
    for image in [&element, &format!("<image source='data:image/png;base64,{data}'/>")] {
        assert_eq!(MapRig::new(&with(image)).seen([0.0; 2]), [[16, 0, 16, 16, 16, 16]]);
    }
    let cut = with(&element.replace(&data, &data[..80]));
    let problem = MapRig::with(&[("map", cut.as_bytes())], MapOptions::default(), false).err().unwrap().to_string();
    assert!(
        problem.starts_with("map:1") && problem.contains("cannot read its embedded image: it is damaged"),
        "{problem}"
    );
}

#[test]
fn an_isometric_tilesets_shapes_lie_on_its_diamond() {
    let tileset = "<tileset firstgid='1' tilewidth='32' tileheight='32'><grid orientation='isometric' width='32' height='16'/>
        <image source='t.png'/><tile id='0'><objectgroup><object id='1' width='16' height='16'/></objectgroup></tile></tileset>";
    let attributes = "orientation='isometric' width='2' height='2' tilewidth='32' tileheight='16'";
    let rig = MapRig::new(&format!("<map {attributes}>{tileset}{}</map>", tiles("1,0,0,0")));
    same_points(&shapes_at(&rig, [0, 0])[0].points, &[[32.0, 0.0], [48.0, 8.0], [32.0, 16.0], [16.0, 8.0]]);
}

#[test]
fn a_layer_with_no_class_has_its_groups() {
    let map =
        MapRig::new(&tmx("", "<group class='solid'><objectgroup/><objectgroup class='own'/></group><objectgroup/>"))
            .map;
    assert_eq!(map.editor_layers.iter().map(|layer| &*layer.class).collect::<Vec<_>>(), ["solid", "own", ""]);
}
