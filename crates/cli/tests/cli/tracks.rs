//! `--over` carries sound, subtitles, covers, attachments, chapters and tags to the output.

use std::fs;

use crate::{
    over::{probe, with_video},
    recordings::{join, lengths},
    video::ffmpeg,
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    sound_is_copied_wherever_the_container_holds_it,
    each_sound_track_is_copied_or_encoded_by_itself,
    sound_that_changes_form_keeps_its_length_and_pitch,
    a_sound_track_that_cannot_be_decoded_is_left_out,
    subtitles_are_converted_for_the_container,
    subtitles_keep_their_time_in_a_cut,
    early_subtitles_leave_the_sound_beside_the_picture,
    a_broadcasts_picture_subtitles_keep_their_time,
    chapters_tags_attachments_and_covers_are_kept,
    what_a_container_cannot_hold_is_named,
];

const PICTURE: &str = "color=s=64x32:r=10:d=1";

fn packets(workshop: &Workshop, name: &str, track: usize) -> Vec<u8> {
    ffmpeg(workshop, &format!("-i {name} -map 0:a:{track} -c copy -f data -"))
}

fn is_copied(workshop: &Workshop, from: &str, to: &str, track: usize) -> bool {
    let before = packets(workshop, from, track);
    // A transport stream puts a header on each packet of AAC, so only short stretches can be compared.
    let after = packets(workshop, to, track);
    let is_found = |stretch: &&[u8]| after.windows(stretch.len()).any(|window| window == *stretch);
    before[before.len() / 2..].chunks_exact(32).take(20).filter(is_found).count() >= 12
}

fn sound_is_copied_wherever_the_container_holds_it() {
    for (codec, from, to) in [
        ("aac", "in.flv", "out.mp4"),
        ("aac", "in.ts", "out.mov"),
        ("aac", "in.mp4", "out.flv"),
        ("aac", "in.mkv", "out.ts"),
        ("libmp3lame", "in.avi", "out.m4v"),
        ("ac3", "in.ts", "out.mp4"),
        ("flac", "in.mkv", "out.mp4"),
        ("libopus", "in.webm", "out.mp4"),
        ("libopus", "in.mkv", "out.webm"),
        ("pcm_s16le", "in.avi", "out.mov"),
    ] {
        let workshop = with_video(&format!("{PICTURE} -f lavfi -i anoisesrc=d=1 -c:a {codec} {from}"));
        workshop.run(&format!("render a.xml --over {from} -o {to}"));
        assert!(is_copied(&workshop, from, to, 0), "{codec} from {from} to {to}");
    }
}

fn each_sound_track_is_copied_or_encoded_by_itself() {
    let tracks =
        "-map 0 -map 1 -map 1 -c:a:0 libvorbis -c:a:1 aac -metadata:s:a:0 language=jpn -metadata:s:a:1 language=eng";
    let workshop = with_video(&format!("{PICTURE} -f lavfi -i anoisesrc=d=1 {tracks} in.mkv"));
    for (name, copied, streams) in [("out.mp4", 1, "aac,jpn aac,eng"), ("out.webm", 0, "vorbis,jpn opus,eng")] {
        workshop.refuse(&format!("render a.xml --over in.mkv -o {name}"), 0, "is encoded again");
        assert_eq!(probe(&workshop, "stream=codec_name:stream_tags=language -select_streams a", name), streams);
        assert!(is_copied(&workshop, "in.mkv", name, copied), "{name}");
    }
}

fn sound_that_changes_form_keeps_its_length_and_pitch() {
    for (name, forms) in [
        ("in.ts", ["ac3 -ar 48000 -ac 6", "ac3 -ar 48000 -ac 2"]),
        ("in.ts", ["aac -ar 48000 -ac 2", "aac -ar 32000 -ac 1"]),
        ("in.flv", ["aac -ar 48000 -ac 2", "aac -ar 32000 -ac 1"]),
    ] {
        let workshop = Workshop::new();
        workshop.write("a.xml", "<i><d p='99,1,25,255'>late</d></i>");
        let pieces = forms.iter().zip([0, 2]).map(|(form, clock)| {
            format!("color=s=64x32:d=2 -f lavfi -i sine=d=2 -c:v h264 -bf 0 -c:a {form} -output_ts_offset {clock}")
        });
        join(&workshop, name, &pieces.collect::<Vec<_>>());
        for output in ["out.mp4", "out.mkv", "out.webm"] {
            workshop.run(&format!("render a.xml --over {name} -o {output}"));
            let samples = ffmpeg(&workshop, &format!("-i {output} -ac 1 -ar 8000 -f s16le -"));
            let samples: Vec<_> = samples.as_chunks().0.iter().map(|bytes| i16::from_le_bytes(*bytes)).collect();
            assert!(samples.len().abs_diff(4 * 8000) < 2000, "{forms:?} to {output}: {} samples", samples.len());
            let cycles = samples[20_000..28_000].windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
            assert!(cycles.abs_diff(440) <= 3, "{forms:?} to {output}: {cycles} Hz");
        }
        assert!(lengths(&workshop, "out.mp4").iter().all(|seconds| (seconds - 4.0).abs() < 0.25), "{forms:?}");
    }
}

/// Recent phones add a track of spatial sound, tagged `apac`, beside the ordinary one.
fn a_sound_track_that_cannot_be_decoded_is_left_out() {
    let workshop =
        with_video(&format!("{PICTURE} -f lavfi -i anoisesrc=d=1 -map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 alac in.mov"));
    let mut bytes = fs::read(workshop.path("in.mov")).unwrap();
    while let Some(at) = bytes.windows(4).position(|tag| tag == b"alac") {
        bytes[at..at + 4].copy_from_slice(b"apac");
    }
    workshop.write("in.mov", bytes);
    for name in ["out.mp4", "out.mov", "out.mkv", "out.webm"] {
        workshop.refuse(&format!("render a.xml --over in.mov -o {name}"), 0, "warning: in.mov: audio track 2");
        assert_eq!(probe(&workshop, "stream=codec_type", name), "video audio");
    }
}

fn subtitles(workshop: &Workshop, name: &str) -> String {
    String::from_utf8(ffmpeg(workshop, &format!("-i {name} -map 0:s -f srt -"))).unwrap()
}

fn subtitles_are_converted_for_the_container() {
    for (codec, from) in [("srt", "in.mkv"), ("ass", "in.mkv"), ("mov_text", "in.mp4"), ("webvtt", "in.webm")] {
        let workshop = with_video(&format!("{PICTURE} -i a.srt -c:s {codec} {from}"));
        for to in ["out.mp4", "out.mov", "out.mkv", "out.webm"] {
            workshop.run(&format!("render a.xml --over {from} -o {to}"));
            let text = subtitles(&workshop, to);
            assert!(
                text.contains("00:00:00,100 --> 00:00:00,400") && text.contains("hello"),
                "{codec} to {to}: {text}"
            );
        }
    }
}

fn subtitles_keep_their_time_in_a_cut() {
    let workshop = with_video("color=s=64x32:r=10:d=20 -itsoffset 16 -i a.srt in.mkv");
    for name in ["out.mp4", "out.mkv", "out.webm"] {
        workshop.run(&format!("render a.xml --over in.mkv --duration 1 -o {name}"));
        workshop.run(&format!("render a.xml --over in.mkv --time 15 --duration 2 -o {name}"));
        assert!(subtitles(&workshop, name).contains("00:00:01,100 --> 00:00:01,400"), "{name}");
    }
}

/// If ffmpeg read on to look for another subtitle, it would hold, or write early, all that it passed.
fn early_subtitles_leave_the_sound_beside_the_picture() {
    let workshop = with_video("color=s=64x32:r=10:d=60 -f lavfi -i sine=d=60 -i a.srt -c:a aac in.mkv");
    workshop.run("render a.xml --over in.mkv -o out.mkv");
    let times = probe(&workshop, "packet=pts_time", "out.mkv");
    let times: Vec<f64> = times.split([' ', ',']).filter_map(|time| time.parse().ok()).collect();
    let widest_step = times.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
    assert!(widest_step < 2.0, "{widest_step} s");
}

fn a_broadcasts_picture_subtitles_keep_their_time() {
    let workshop = with_video("color=s=64x32:r=10:d=4 -f lavfi -i sine=d=4 -c:v h264 -bf 0 plain.mkv");
    // ffmpeg makes picture subtitles only from others, so this is a VobSub file with one opaque bar at 2 s.
    let pack_header = [0, 0, 1, 0xba, 0x44, 0, 4, 0, 4, 1, 1, 0x89, 0xc3, 0xf8];
    let packet_header = [0, 0, 1, 0xbd, 0, 39, 0x81, 0x80, 5, 0x21, 0, 1, 0, 1, 0x20];
    let rows = [0, 30, 0, 8, 0, 1, 0, 1];
    let commands = [0, 0, 0, 8, 1, 4, 0xff, 0xff, 5, 0, 0, 7, 0, 0, 1, 6, 0, 4, 0, 6, 0xff, 0xff];
    let mut picture = [&pack_header[..], &packet_header, &rows, &commands].concat();
    picture.resize(2048, 0xff);
    workshop.write("a.sub", picture);
    let index = "size: 64x32\nid: en, index: 0\ntimestamp: 00:00:02:000, filepos: 000000000\n";
    workshop.write("a.idx", format!("# VobSub index file, v7\n{index}"));
    ffmpeg(&workshop, "-copyts -i plain.mkv -i a.idx -map 0:v -map 0:a -map 1 -c:v copy -c:s dvbsub in.ts");
    for (flags, time) in [("", 2.0), ("--time 1 --duration 2", 1.0)] {
        workshop.run(&format!("render a.xml --over in.ts {flags} -o out.mkv"));
        let times = probe(&workshop, "packet=pts_time -select_streams s", "out.mkv");
        let first = times.split([' ', ',']).next().unwrap().parse::<f64>();
        assert!(first.is_ok_and(|first| (first - time).abs() < 0.1), "{flags}: {times}");
    }
}

/// Writes `in.mkv`, 20 seconds long, with two chapters, tags, a font, a cover, subtitles and two sound tracks.
fn with_everything() -> Workshop {
    let workshop = with_video("color=red:s=16x16 -frames:v 1 cover.png");
    let chapter = |start, end, title| format!("[CHAPTER]\nTIMEBASE=1/1\nSTART={start}\nEND={end}\ntitle={title}\n");
    workshop
        .write("tags.txt", format!(";FFMETADATA1\ntitle=Night\n{}{}", chapter(0, 16, "One"), chapter(16, 20, "Two")));
    workshop.write("a.ttf", "letters");
    let inputs = "-f lavfi -i color=s=64x32:r=5:d=20 -f lavfi -i sine=d=20 -i a.srt -i tags.txt";
    let tracks = "-map 0 -map 1 -map 1 -map 2 -c:a mp2 -map_metadata 3 -metadata:s:v:0 language=fra";
    let font = "-attach a.ttf -metadata:s:t:0 mimetype=font/ttf";
    let cover = "-attach cover.png -metadata:s:t:1 mimetype=image/png";
    ffmpeg(&workshop, &format!("{inputs} {tracks} {font} {cover} in.mkv"));
    workshop
}

fn chapters_tags_attachments_and_covers_are_kept() {
    let workshop = with_everything();
    let cover = fs::read(workshop.path("cover.png")).unwrap();
    for (from, to) in [("in.mkv", "out.mkv"), ("in.mkv", "out.mp4"), ("out.mp4", "back.mkv")] {
        for (cut, chapters) in [("--time 15", "0.000000,One 1.000000,Two"), ("", "0.000000,One 16.000000,Two")] {
            workshop.run(&format!("render a.xml --over {from} {cut} -o {to}"));
            assert_eq!(probe(&workshop, "chapter=start_time:chapter_tags=title", to), chapters, "{to}");
            assert_eq!(probe(&workshop, "format_tags=title", to), "Night");
            assert_eq!(probe(&workshop, "stream_tags=language -select_streams V", to), "fra");
            assert_eq!(probe(&workshop, "stream_disposition=attached_pic -select_streams v", to), "0 1", "{to} {cut}");
            assert_eq!(ffmpeg(&workshop, &format!("-i {to} -map 0:v:1 -c copy -f image2pipe -")), cover);
        }
    }
    assert_eq!(probe(&workshop, "stream_tags=filename -select_streams t", "out.mkv"), "a.ttf");
}

fn what_a_container_cannot_hold_is_named() {
    let workshop = with_everything();
    let said = expect(&mut workshop.command("render a.xml --over in.mkv --duration 1 -o out.flv"), 0, "").stderr;
    let said = String::from_utf8(said).unwrap();
    for lost in ["audio track 2 (mp2) is", "subtitle track 3", "(a.ttf) is", "(cover.png) is", "its chapters are"] {
        assert!(said.lines().any(|line| line.contains(lost) && line.contains("left out")), "{lost}: {said}");
    }
}
