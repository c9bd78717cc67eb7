//! Clips keep the colours of the video under them and of what we draw, with an ffmpeg from before 7.1 or after.

use crate::{
    over::{probe, with_video},
    video::ffmpeg,
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    a_video_and_what_is_over_it_keep_their_colours_and_tags,
    white_is_white_over_full_range_h264,
    a_codec_with_no_tags_gets_the_matrix_that_players_assume,
    a_clip_with_no_video_under_it_is_tagged_bt709,
    pictures_of_a_video_keep_their_colours,
    colours_over_hdr_are_converted_to_its_curve_and_primaries,
    hdr_is_tone_mapped_where_it_cannot_be_kept,
    hdr_keeps_its_mastering_data,
];

/// The video's colour is #c82828, and the square over its middle is #28c85a. These are their Y, U and V by the formulas
/// of each standard, in the limited range.
const BT601: [[u8; 3]; 2] = [[91, 104, 198], [137, 103, 66]];
const BT709: [[u8; 3]; 2] = [[80, 112, 198], [152, 96, 62]];
const RGB: [[u8; 3]; 2] = [[0xc8, 0x28, 0x28], [0x28, 0xc8, 0x5a]];
const WIDTH: usize = 64;

/// Writes `in.mkv`, which holds exactly these levels. `tags` are its range, matrix, primaries and transfer.
fn with_flat_video(height: usize, pixel_format: &str, levels: [u8; 3], tags: &str) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("scene.toml", "version = 1\n[[sprite]]\ncolor = '#28c85a'\nsize = [32, 32]");
    let frame = match pixel_format {
        "rgb24" => levels.repeat(WIDTH * height),
        _ => levels.map(|level| vec![level; WIDTH * height]).concat(),
    };
    workshop.write("in.raw", frame);
    let options = ["range", "colorspace", "color_primaries", "color_trc"].iter().zip(tags.split(','));
    let options = options.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(":");
    let input = format!("-f rawvideo -pix_fmt {pixel_format} -s {WIDTH}x{height} -i in.raw");
    expect(
        &mut workshop.program("ffmpeg", &format!("-v error {input} -vf setparams={options} -c:v ffv1 in.mkv")),
        0,
        "",
    );
    workshop
}

/// The levels that are stored at a corner and in the middle. Nothing converts them, so no version of ffmpeg can hide a fault.
fn stored_levels(workshop: &Workshop, name: &str, height: usize) -> [[u8; 3]; 2] {
    assert!(probe(workshop, "stream=pix_fmt", name).starts_with("yuv420p"));
    let planes = expect(&mut workshop.program("ffmpeg", &format!("-v error -i {name} -f rawvideo -")), 0, "").stdout;
    [[2, 2], [WIDTH / 2, height / 2]].map(|[x, y]| {
        let chroma = WIDTH * height + y / 2 * WIDTH / 2 + x / 2;
        [planes[y * WIDTH + x], planes[chroma], planes[chroma + WIDTH * height / 4]]
    })
}

fn tags(workshop: &Workshop, name: &str) -> String {
    let tag = |key| probe(workshop, &format!("stream={key}"), name).trim_end_matches(',').to_string();
    ["color_space", "color_primaries", "color_transfer"].map(tag).join(",")
}

#[track_caller]
fn assert_near(got: [[u8; 3]; 2], want: [[u8; 3]; 2], case: &str) {
    let is_near = got.as_flattened().iter().zip(want.as_flattened()).all(|(got, want)| got.abs_diff(*want) <= 2);
    assert!(is_near, "{case}: got {got:?}, want {want:?}");
}

fn a_video_and_what_is_over_it_keep_their_colours_and_tags() {
    let cases = [
        (64, "yuv444p", BT709[0], "tv,bt709,bt709,bt709", BT709, "bt709,bt709,bt709"),
        (64, "yuv444p", [74, 110, 208], "pc,bt709,bt709,bt709", BT709, "bt709,bt709,bt709"),
        (720, "yuv444p", BT601[0], "tv,bt470bg,bt470bg,bt470bg", BT601, "bt470bg,bt470bg,bt470bg"),
        (64, "yuv444p", BT601[0], "tv,unknown,unknown,unknown", BT601, "unknown,unknown,unknown"),
        (720, "yuv444p", BT709[0], "tv,unknown,unknown,unknown", BT709, "unknown,unknown,unknown"),
        (64, "rgb24", RGB[0], "pc", BT709, "bt709,bt709,bt709"),
        (65, "yuv444p", BT709[0], "tv,bt709,bt709,bt709", BT709, "bt709,bt709,bt709"),
    ];
    for (height, pixel_format, levels, stated, want, want_tags) in cases {
        let workshop = with_flat_video(height, pixel_format, levels, stated);
        workshop.run("render scene.toml --over in.mkv --renderer cpu -o out.mp4");
        let case = format!("{height} rows of {pixel_format}, {stated}");
        assert_near(stored_levels(&workshop, "out.mp4", height.next_multiple_of(2)), want, &case);
        assert_eq!(tags(&workshop, "out.mp4"), want_tags, "{case}");
        assert_ne!(probe(&workshop, "stream=color_range", "out.mp4"), "pc", "{case}");
    }
}

/// Unlike other codecs, it decodes to a pixel format that is full range by definition.
fn white_is_white_over_full_range_h264() {
    let workshop = Workshop::new();
    workshop.write("scene.toml", "version = 1\n[[sprite]]\ncolor = '#fff'\nsize = [32, 32]");
    expect(&mut workshop.program("ffmpeg", "-v error -f lavfi -i color=s=64x64:d=0.1 -pix_fmt yuvj420p in.mp4"), 0, "");
    workshop.run("render scene.toml --over in.mp4 --renderer cpu -o out.mp4");
    assert_near(stored_levels(&workshop, "out.mp4", 64), [[16, 128, 128], [235, 128, 128]], "black and white");
}

fn a_codec_with_no_tags_gets_the_matrix_that_players_assume() {
    let workshop = with_flat_video(64, "yuv444p", BT709[0], "tv,bt709,bt709,bt709");
    workshop.run("render scene.toml --over in.mkv --renderer cpu -o small.avi");
    assert_near(stored_levels(&workshop, "small.avi", 64), BT601, "small");
    workshop.run("render scene.toml --background #c82828 --size 64x720 --duration 0.1 --renderer cpu -o tall.avi");
    assert_near(stored_levels(&workshop, "tall.avi", 720), BT709, "tall");
}

fn a_clip_with_no_video_under_it_is_tagged_bt709() {
    let workshop = with_flat_video(64, "rgb24", RGB[0], "pc");
    for name in ["out.mp4", "out.webm"] {
        workshop.run(&format!("render scene.toml --background #c82828 --size 64x64 --duration 0.1 -o {name}"));
        assert_near(stored_levels(&workshop, name, 64), BT709, name);
        assert_eq!(tags(&workshop, name), "bt709,bt709,bt709", "{name}");
    }
}

fn pictures_of_a_video_keep_their_colours() {
    for (height, stated) in [(64, "tv,bt709,bt709,bt709"), (720, "tv,unknown,unknown,unknown")] {
        let workshop = with_flat_video(height, "yuv444p", BT709[0], stated);
        for name in ["out.png", "out.gif", "out.jpg"] {
            workshop.run(&format!("render scene.toml --over in.mkv --renderer cpu -o {name}"));
            let picture = workshop.picture(name);
            let got = [(2, 2), (32, height as u32 / 2)].map(|place| [0, 1, 2].map(|channel| picture[place][channel]));
            assert_near(got, RGB, &format!("{name} of {stated}"));
        }
    }
}

/// BT.709's red at the reference white, as ten bits of Y, U and V, by the formulas of ITU-R BT.2087 and BT.2100.
const HDR_REDS: [(&str, [u16; 3]); 2] = [("smpte2084", [392, 438, 608]), ("arib-std-b67", [360, 405, 705])];

fn with_flat_hdr(transfer: &str, [y, u, v]: [u16; 3], encoding: &str) -> Workshop {
    let tags = format!("setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}");
    with_video(&format!(
        "color=s=64x64:d=0.1,format=yuv420p10le,geq=lum={y}:cb={u}:cr={v} -vf {tags} {encoding} in.mkv"
    ))
}

fn colours_over_hdr_are_converted_to_its_curve_and_primaries() {
    for (transfer, red) in HDR_REDS {
        let workshop = with_flat_hdr(transfer, [64, 512, 512], "-c:v ffv1");
        workshop.run("render a.xml --over in.mkv --opacity 0 --background #ff0000 --crf 0 -o out.mp4");
        let planes = ffmpeg(&workshop, "-i out.mp4 -f rawvideo -");
        let got = [0, 4, 5].map(|quarters| u16::from_le_bytes(planes.as_chunks().0[quarters * 32 * 32]));
        assert!(got.iter().zip(red).all(|(got, want)| got.abs_diff(want) <= 4), "{transfer}: {got:?}");
    }
}

fn hdr_is_tone_mapped_where_it_cannot_be_kept() {
    for (transfer, red) in HDR_REDS {
        let workshop = with_flat_hdr(transfer, red, "-c:v ffv1");
        workshop.run("render a.xml --over in.mkv --opacity 0 -o out.png");
        workshop.refuse("render a.xml --over in.mkv --opacity 0 -o out.flv", 0, "so it is tone-mapped");
        assert_eq!(tags(&workshop, "out.flv"), "bt709,bt709,bt709");
        // Shown as it is stored, this red would be a brown of about 136, 84, 56.
        for [r, g, b, _] in [workshop.picture("out.png")[(9, 9)].0, crate::video::decode(&workshop, "out.flv")[0]] {
            assert!(r > 225 && g.max(b) < 45, "{transfer}: {r}, {g}, {b}");
        }
    }
}

fn hdr_keeps_its_mastering_data() {
    let display = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(40000000,50)";
    let encoding = format!("-c:v libx265 -x265-params {display}:max-cll=1234,321");
    let workshop = with_flat_hdr("smpte2084", [64, 512, 512], &encoding);
    workshop.run("render a.xml --over in.mkv -o out.mp4");
    let data = probe(&workshop, "frame_side_data=red_x,max_luminance,max_content,max_average", "out.mp4");
    assert!(data.contains("34000/50000,40000000/10000") && data.contains("1234,321"), "{data}");
}
