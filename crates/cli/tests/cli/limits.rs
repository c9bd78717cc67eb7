//! Each limit of `docs/limits.md`, tried past its end, under a cap on memory and on CPU time.

use std::{fs, io::Write, process::Command};

use libtest_mimic::Trial;

use crate::{support::trial, workshop::*};

/// What to call it, the content of the file `input`, and what the error has to say.
type Refusal = (&'static str, fn(&Workshop) -> String, &'static str);

const REFUSED: &[Refusal] = &[
    ("scene_bytes", |_| scene(&"#".repeat(32 << 20)), "at most 32 MiB"),
    ("file_bytes", |workshop| with_image(workshop, &[], (512 << 20) + 1), "larger than 512 MiB"),
    ("image_pixels", |workshop| with_image(workshop, &gif_header(65_535, 65_535), 99), "past 268435456 pixels"),
    ("image_side", wide_image, "from 1 to 65535"),
    ("layers", |_| scene(&numbered("[[layer]]\nname = 'N'\n", 4092)), "at most 4096 layers"),
    ("cameras", |_| scene(&"[[camera]]\n".repeat(65)), "at most 64"),
    ("shots", |_| scene(&format!("[camera]\n{}", "[[camera.shot]]\n".repeat(65))), "at most 64"),
    (
        "sprites",
        |_| scene(&format!("{DOT}scatter = {{ count = 900000, area = {AREA} }}\n").repeat(3)),
        "at most 2000000",
    ),
    ("frames", |workshop| animated(workshop, 4097), "from 1 to 4096 frames"),
    ("coordinate", |_| scene("camera.position = [2e15, 0]"), "input:2"),
    ("size", |_| scene("[[sprite]]\ncolor = '#fff'\nsize = [2e9, 1]"), "input:4"),
    ("period", |_| scene("[[layer]]\nname = 'a'\nrepeat = [2e-12, 0]"), "input:4"),
    ("zoom", |_| scene("camera.zoom = 10001"), "input:2"),
    ("polygon", |_| scene(&format!("camera.bounds.polygon = [{}]", numbered("[N, 0],", 1025))), "at most 1024"),
    ("rail", |_| scene(&format!("camera.rail.points = [{}]", numbered("[N, 0],", 1025))), "at most 1024"),
    ("attractors", |_| listed("attractors", "{ position = [0, 0], radius = 1 }", 1025), "at most 1024"),
    ("members", |_| listed("group.members", "'a'", 1025) + "\n[[sprite]]\nname = 'a'", "at most 1024"),
    ("rooms", |_| listed("bounds.rooms", AREA, 65_537), "at most 65536"),
    ("layer_cells", |_| map("<layer width='8193' height='8192'/>"), "can have 67108864 cells"),
    ("cell_memory", scattered_tiles, "more than 1024 MiB"),
    (
        "unpacked_tiles",
        |_| map(&format!("<layer width='1' height='1'>{}</layer>", packed(1 << 24))),
        "more than 4 bytes",
    ),
    ("elements", |_| map(&format!("<a><b>{}</b></a>", "<tile/>".repeat(4_000_001))), "at most 4000000 elements"),
    ("ldtk_objects", |_| format!("{{\"defs\": {{}}, \"levels\": [{}", "{},".repeat(8_000_000)), "at most 8000000"),
    ("ldtk_values", |_| format!("{{\"defs\": [{}", "0,".repeat(64_000_001)), "at most 64000000"),
    ("nesting", |_| map(&"<group>".repeat(101)), "nested 100 deep"),
    ("templates", chained_templates, "8 deep"),
    ("copied_templates", copied_templates, "more than 512 MiB"),
    ("objects", |_| map(&format!("<objectgroup>{}</objectgroup>", "<object/>".repeat(1_000_001))), "at most 1000000"),
    ("stacked_tiles", |workshop| ldtk(workshop, &format!("'gridTiles': [{}]", ["{}"; 65].join(","))), "more than 64"),
    ("entity_pieces", |workshop| ldtk(workshop, HUGE_ENTITY), "more than 4000000 pieces"),
    ("comments", |_| format!("<i>{}</i>", "<d p='0,1'/>".repeat(4_000_001)), "at most 4000000 comments"),
];

const DOT: &str = "[[sprite]]\ncolor = '#fff'\nsize = [1, 1]\n";
const AREA: &str = "{ min = [0, 0], max = [9, 9] }";
const HUGE_ENTITY: &str = "'entityInstances': [{'width': 1e6, 'height': 1e6, '__tile': {'w': 1, 'h': 1}}]";

const OTHERS: Tests = crate::support::named![
    a_picture_has_a_longest_side,
    a_compressed_comment_file_unpacks_only_so_far,
    stdin_is_read_only_so_far,
    a_map_has_a_total_of_cells,
    countless_copies_are_cut_short,
    enormous_text_is_cut_short,
];

pub fn trials() -> impl Iterator<Item = Trial> {
    let on_linux = cfg!(target_os = "linux");
    let refusals = REFUSED.iter().map(move |&(name, content, words)| {
        trial(format!("limits::{name}"), on_linux, move || {
            let workshop = Workshop::new();
            workshop.write("input", content(&workshop));
            expect(&mut capped(&workshop, "check input"), 1, words);
        })
    });
    refusals.chain(OTHERS.iter().map(move |&(name, test)| trial(format!("limits::{name}"), on_linux, test)))
}

/// The kernel ends the binary if it takes 2 GiB, or spins.
fn capped(workshop: &Workshop, arguments: &str) -> Command {
    let mut command = workshop.program("sh", "-c");
    command.arg(format!("ulimit -d 2097152; ulimit -t 120; exec \"$0\" {arguments}"));
    command.arg(env!("CARGO_BIN_EXE_multiplane")).env("RAYON_NUM_THREADS", "2");
    command
}

fn scene(body: &str) -> String {
    format!("version = 1\n{body}")
}

fn listed(key: &str, entry: &str, count: usize) -> String {
    scene(&format!("camera.{key} = [{}]", format!("{entry},").repeat(count)))
}

fn numbered(pattern: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('N', &number.to_string())).collect()
}

fn map(body: &str) -> String {
    format!("<map tilewidth='1' tileheight='1'>{body}</map>")
}

fn save_dot(workshop: &Workshop) {
    image::save_buffer(workshop.path("dot.png"), &[9; 3], 1, 1, image::ColorType::Rgb8).unwrap();
}

fn with_image(workshop: &Workshop, start: &[u8], length: u64) -> String {
    let mut file = fs::File::create(workshop.path("image")).unwrap();
    file.write_all(start).and_then(|()| file.set_len(length)).unwrap();
    scene("[[sprite]]\nimage = 'image'")
}

fn wide_image(workshop: &Workshop) -> String {
    image::save_buffer(workshop.path("wide.png"), &[0; 65_536], 65_536, 1, image::ColorType::L8).unwrap();
    scene("[[sprite]]\nimage = 'wide.png'")
}

fn gif_header(width: u16, height: u16) -> Vec<u8> {
    let size = [width.to_le_bytes(), height.to_le_bytes()].concat();
    [b"GIF89a", &size[..], b"\x80\0\0abcdef,\0\0\0\0", &size, b"\0\x02\x02\x44\x01\0;"].concat()
}

fn animated(workshop: &Workshop, frames: usize) -> String {
    save_dot(workshop);
    scene(&format!("[[sprite]]\nimage = 'dot.png'\nanimation = {{ fps = 1, frames = [{}] }}", "0,".repeat(frames)))
}

fn zeros(count: usize) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&vec![0; count]).and_then(|()| encoder.finish()).unwrap()
}

fn packed(bytes: usize) -> String {
    let letters = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, zeros(bytes));
    format!("<data encoding='base64' compression='zlib'>{letters}</data>")
}

fn scattered_tiles(workshop: &Workshop) -> String {
    save_dot(workshop);
    let chunks = numbered("<chunk x='N00' width='1' height='1'>1</chunk>", 270_000);
    map(&format!(
        "<tileset tilewidth='1' tileheight='1'><image source='dot.png'/></tileset><layer><data>{chunks}</data></layer>"
    ))
}

fn chained_templates(workshop: &Workshop) -> String {
    for link in 0..9 {
        workshop.write(&link.to_string(), format!("<template><object template='{}'/></template>", link + 1));
    }
    map("<objectgroup><object template='0'/></objectgroup>")
}

fn copied_templates(workshop: &Workshop) -> String {
    workshop.write("t", format!("<template><object name='{}'/></template>", "n".repeat(1 << 20)));
    map(&format!("<objectgroup>{}</objectgroup>", "<object template='t'/>".repeat(9999)))
}

fn ldtk(workshop: &Workshop, content: &str) -> String {
    save_dot(workshop);
    let definitions =
        "{'tilesets': [{'relPath': 'dot.png', 'tileGridSize': 1}], 'entities': [{'tileRenderMode': 'Repeat'}]}";
    let layer = format!("{{'__gridSize': 1, '__tilesetDefUid': 0, {content}}}");
    format!("{{'defs': {definitions}, 'levels': [{{'pxWid': 9, 'pxHei': 9, 'layerInstances': [{layer}]}}]}}")
        .replace('\'', "\"")
}

fn a_picture_has_a_longest_side() {
    expect(&mut capped(&Workshop::new(), "render scene.toml -o a.png --size 16385x1"), 2, "16384");
}

fn a_compressed_comment_file_unpacks_only_so_far() {
    let workshop = Workshop::new();
    workshop.write("input", zeros((256 << 20) + 1));
    expect(&mut capped(&workshop, "check input"), 1, "more than 256 MiB");
}

fn stdin_is_read_only_so_far() {
    expect(&mut capped(&Workshop::new(), "comments - --json < /dev/zero"), 1, "more than 64 MiB");
}

fn a_map_has_a_total_of_cells() {
    let workshop = Workshop::new();
    workshop.write("input", map(&format!("<layer width='4096' height='4096'>{}</layer>", packed(4 << 24)).repeat(33)));
    expect(&mut capped(&workshop, "check input"), 1, "and a map 536870912");
}

fn countless_copies_are_cut_short() {
    let workshop = Workshop::new();
    let specks = "[[sprite]]\ncolor = '#fff'\nsize = [0.001, 0.001]\n".repeat(40);
    workshop.write("input", scene(&format!("[[layer]]\nname = 'actor'\nrepeat = [0.001, 0.001]\n{specks}")));
    expect(&mut capped(&workshop, "render input -o a.png --size 64x64 --renderer cpu"), 0, "too many");
    let picture = workshop.picture("a.png");
    assert_eq!(picture[(0, 0)].0, [0, 0, 0, 255]);
}

fn enormous_text_is_cut_short() {
    let workshop = Workshop::new();
    workshop.write("input", format!("<i><d p='0,1'>{}</d></i>", "wide ".repeat(200_000)));
    let output = expect(&mut capped(&workshop, "comments input --json --font-size 10"), 0, "");
    let width = serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["width"].as_f64().unwrap();
    assert!((4096.0..4096.0 * 10.0).contains(&width), "{width}");
    expect(
        &mut capped(&workshop, "render input -o a.png --time 4 --font-size 999 --size 2000x2000 --renderer cpu"),
        0,
        "",
    );
    assert!(workshop.picture("a.png").pixels().any(|pixel| pixel.0 == [255; 4]));
}
