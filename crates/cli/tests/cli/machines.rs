//! Other people's environments, and the mistakes that they make.

use std::{process::Stdio, thread::sleep, time::Duration};

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![a_flag_of_another_command_names_that_command];

pub const UNIX_TESTS: Tests = crate::support::named![ctrl_c_stops_a_batch_between_two_outputs];

pub const ADAPTER_TESTS: Tests = crate::support::named![
    an_unmatched_adapter_name_is_explained,
    outside_a_desktop_session_no_driver_complains_of_it,
];

fn a_flag_of_another_command_names_that_command() {
    let workshop = Workshop::new();
    for (arguments, words) in [
        ("scene.toml --crf 20", "--crf does not apply here; start the command with `multiplane render`\n"),
        ("comments a.xml --mask=a.mp4", "--mask does not apply here; start the command with `multiplane render`\n"),
        ("scene.toml -o a.png", "-o does not apply here; start the command with `multiplane render` or"),
        ("scene.toml --fps 30", "`multiplane render` or `multiplane trace`"),
        ("render scene.toml -o a.png --json", "`multiplane check` or `multiplane comments`"),
        ("rendr scene.toml -o a.png", "no file or command named rendr; did you mean `multiplane render`?"),
        ("scene.toml --zom 2", "a similar argument exists: '--zoom'"),
    ] {
        workshop.refuse(arguments, 2, words);
    }
}

fn an_unmatched_adapter_name_is_explained() {
    let workshop = Workshop::new();
    for (renderer, status) in [("gpu", 1), ("auto", 0)] {
        let mut command = workshop.command(&format!("render scene.toml -o a.png --renderer {renderer}"));
        expect(
            command.env("WGPU_ADAPTER_NAME", "Voodoo"),
            status,
            "WGPU_ADAPTER_NAME is \"Voodoo\", which matches none",
        );
    }
    assert_eq!(workshop.picture("a.png")[(640, 360)].0, [255, 0, 0, 255]);
}

fn outside_a_desktop_session_no_driver_complains_of_it() {
    let workshop = Workshop::new();
    for arguments in ["render scene.toml -o a.png", "render scene.toml -o a.png --renderer gpu"] {
        let output = expect(workshop.command(arguments).env_remove("XDG_RUNTIME_DIR"), 0, "");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!said.contains("XDG_RUNTIME_DIR"), "{said}");
    }
}

fn ctrl_c_stops_a_batch_between_two_outputs() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='0,1,25,255'>hi</d></i>");
    // The second input is stdin, which stays open, so only the signal can end the command.
    let mut command = workshop.command("comments a.xml - --each -o out");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    while !workshop.path("out/a.ass").exists() && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(10));
    }
    expect(workshop.program("sh", "-c").arg(format!("kill -INT {}", child.id())), 0, "");
    let ended = (0..3000).find_map(|_| {
        sleep(Duration::from_millis(10));
        child.try_wait().unwrap()
    });
    child.wait().unwrap();
    assert_eq!(ended.and_then(|status| status.code()), Some(130));
    assert_eq!(std::fs::read_dir(workshop.path("out")).unwrap().count(), 1);
}
