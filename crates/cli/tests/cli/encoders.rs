//! Builds of ffmpeg that lack an encoder. A script in front of the real ffmpeg imitates them.

use std::{env, fs, process::Command};

use crate::{
    over::{probe, with_video},
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    a_missing_encoder_is_an_error_and_no_worse_codec_is_used,
    openh264_stands_in_for_x264_and_obeys_crf,
    without_x265_hdr_is_refused_and_other_ten_bit_video_gets_a_warning,
    an_encoders_banner_does_not_hide_the_cause,
    a_hardware_encoder_that_cannot_start_says_what_it_needs,
];

const TEN_BITS: &str = "-pix_fmt yuv420p10le -c:v ffv1 in.mkv";

/// A command whose ffmpeg edits its list of encoders with the first sed script, and each argument with the second.
fn with_edited_ffmpeg(workshop: &Workshop, arguments: &str, listing_edit: &str, argument_edit: &str) -> Command {
    let script = format!(
        r#"#!/bin/sh
        PATH=${{PATH#*:}}
        case "$*" in *-encoders*) ffmpeg "$@" | sed '{listing_edit}'; exit;; esac
        for argument; do shift; set -- "$@" "$(printf %s "$argument" | sed '{argument_edit}')"; done
        exec ffmpeg "$@"
        "#
    );
    fs::create_dir_all(workshop.path("bin")).unwrap();
    workshop.write("bin/ffmpeg", script);
    expect(&mut workshop.program("chmod", "+x bin/ffmpeg"), 0, "");
    let mut command = workshop.command(arguments);
    command.env("PATH", format!("{}:{}", workshop.path("bin").display(), env::var("PATH").unwrap()));
    command
}

fn a_missing_encoder_is_an_error_and_no_worse_codec_is_used() {
    let workshop = Workshop::new();
    for (name, words) in [
        (
            "a.mp4",
            "a.mp4: this .mp4 needs H.264, and this ffmpeg has no encoder for it; install an ffmpeg with libx264",
        ),
        ("a.mkv", "needs H.264"),
        ("a.m3u8", "needs H.264"),
        ("a.webm", "needs VP9"),
    ] {
        let arguments = format!("render scene.toml --size 16x16 --duration 0.1 -o {name}");
        let removal = "/ libx264 /d; / libopenh264 /d; / libvpx-vp9 /d";
        expect(&mut with_edited_ffmpeg(&workshop, &arguments, removal, ""), 1, words);
    }
    assert_eq!(workshop.files(), ["bin", "scene.toml"]);
}

/// Debian's ffmpeg has no OpenH264, so x264 answers to that name here. It takes the same options.
fn openh264_stands_in_for_x264_and_obeys_crf() {
    let workshop = Workshop::new();
    let render = |crf: u8| {
        let arguments = format!("render --size 160x90 --duration 0.3 --renderer cpu --crf {crf} -o a.mp4");
        with_edited_ffmpeg(
            &workshop,
            &arguments,
            "s/ libx264 / libopenh264 /",
            "s/^libopenh264$/libx264/; s/^-crf/-no/",
        )
    };
    let [fine, coarse] = [12, 45].map(|crf| {
        expect(&mut render(crf), 0, "libopenh264 encodes the H.264");
        assert_eq!(probe(&workshop, "stream=codec_name", "a.mp4"), "h264");
        fs::metadata(workshop.path("a.mp4")).unwrap().len()
    });
    assert!(fine > 3 * coarse, "{fine} and {coarse} bytes");
    expect(&mut render(5), 2, "--crf 5: libopenh264 takes 12 to 51");
}

fn without_x265_hdr_is_refused_and_other_ten_bit_video_gets_a_warning() {
    for (transfer, status, words) in [
        ("smpte2084", 1, "install an ffmpeg with libx265, or write a .webm"),
        ("bt709", 0, "warning: in.mkv has more than 8 bits"),
    ] {
        let workshop = with_video(&format!("color=s=64x64:d=0.1 -vf setparams=color_trc={transfer} {TEN_BITS}"));
        let arguments = "render a.xml --over in.mkv -o a.mp4";
        expect(&mut with_edited_ffmpeg(&workshop, arguments, "/ libx265 /d", ""), status, words);
    }
}

/// The script lets x265 print its banner, and has ffmpeg put HEVC in a container that refuses it.
fn an_encoders_banner_does_not_hide_the_cause() {
    let workshop = with_video(&format!("color=s=64x64:d=0.1 {TEN_BITS}"));
    let edit = "s/log-level=error/log-level=info/; s/^mp4$/ipod/";
    let mut command = with_edited_ffmpeg(&workshop, "render a.xml --over in.mkv -o a.m4v", "", edit);
    let said = String::from_utf8(expect(&mut command, 1, "Could not write header").stderr).unwrap();
    assert!(!said.contains("[info]"), "{said}");
}

/// x264 answers to the name of a hardware encoder here, and is made to fail.
fn a_hardware_encoder_that_cannot_start_says_what_it_needs() {
    let workshop = Workshop::new();
    let arguments = "render scene.toml --size 16x16 --duration 0.1 --codec h264_nvenc -o a.mp4";
    let edit = "s/h264_nvenc/libx264/; s/^-rc:v:0$/-preset/";
    let mut command = with_edited_ffmpeg(&workshop, arguments, "s/ libx264 / h264_nvenc /", edit);
    expect(&mut command, 1, "h264_nvenc needs a graphics card and a driver that support it; leave out --codec");
    assert_eq!(workshop.files(), ["bin", "scene.toml"]);
}
