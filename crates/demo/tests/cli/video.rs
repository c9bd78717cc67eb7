use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    a_clip_has_its_size_length_and_colours_under_any_name,
    animated_pictures_repeat_for_ever,
    ffmpeg_failing_leaves_no_file
];

pub fn decode(workshop: &Workshop, name: &str) -> Vec<[u8; 4]> {
    let mut command = workshop.program("ffmpeg", "-v error -i");
    command.arg(format!("file:{name}")).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    expect(&mut command, 0, "").stdout.as_chunks().0.to_vec()
}

fn a_clip_has_its_size_length_and_colours_under_any_name() {
    let workshop = Workshop::new();
    let name = "-a b:c%03d;$(x)'.mp4";
    let flags = "render scene.toml --size 64x32 --duration 1 --fps 12 --background #28a060";
    expect(workshop.command(flags).arg(format!("--output={name}")), 0, "");
    let pixels = decode(&workshop, name);
    assert_eq!(pixels.len(), 64 * 32 * 12);
    assert!(pixels[0].iter().zip([0x28, 0xa0, 0x60]).all(|(got, want)| got.abs_diff(want) <= 3), "{:?}", pixels[0]);
}

fn animated_pictures_repeat_for_ever() {
    let workshop = Workshop::new();
    // In each format's own chunk, this far from its name, a count of 0 means no end.
    for (name, chunk, count) in [("a.webp", b"ANIM", 12..14), ("a.apng", b"acTL", 8..12)] {
        expect(&mut workshop.command(&format!("render --size 64x32 --duration 1 --fps 4 -o {name}")), 0, "");
        let bytes = std::fs::read(workshop.path(name)).unwrap();
        let start = bytes.windows(4).position(|window| window == chunk).unwrap();
        assert!(bytes[start..][count].iter().all(|&byte| byte == 0), "{name}");
    }
}

fn ffmpeg_failing_leaves_no_file() {
    let workshop = Workshop::new();
    workshop.refuse("render scene.toml -o a.nonsense", 1, "cannot write a.nonsense: ffmpeg failed");
    assert_eq!(workshop.files(), ["scene.toml"]);
}
