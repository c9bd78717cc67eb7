//! `export`. The browser's tests play what it writes.

use std::fs;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    a_page_gets_every_file_under_the_name_that_the_scene_uses,
    a_scenes_text_stays_text_in_the_page,
    an_export_replaces_nothing_unasked_and_refuses_what_is_no_scene,
];

fn a_page_gets_every_file_under_the_name_that_the_scene_uses() {
    let workshop = Workshop::new();
    ["art", "levels"].into_iter().for_each(|folder| fs::create_dir(workshop.path(folder)).unwrap());
    for name in ["art/Rock.png", "art/far.png", "art/unused.png"] {
        image::RgbImage::from_pixel(8, 8, [0, 200, 0].into()).save(workshop.path(name)).unwrap();
    }
    let absolute = workshop.path("art/far.png").display().to_string();
    let sprites = format!("[[sprite]]\nimage = '../art/rock.png'\n[[sprite]]\nimage = '{absolute}'\nposition = [9, 0]");
    workshop.write("levels/one.toml", format!("version = 1\n{sprites}"));
    let picture = workshop.run("render levels/one.toml --size 40x10 -o -");
    workshop.run("export levels/one.toml -o site");
    fs::remove_dir_all(workshop.path("art")).unwrap();

    assert_eq!(workshop.run("render site/scene/scene/one.toml --size 40x10 -o -"), picture);
    let names: Vec<_> =
        fs::read_dir(workshop.path("site/scene/art")).unwrap().map(|file| file.unwrap().file_name()).collect();
    assert_eq!(names, ["rock.png"]);
    assert_eq!(workshop.picture("site/still.jpg").dimensions(), (1280, 720));
    assert!(fs::read_to_string(workshop.path("site/index.html")).unwrap().contains("src=\"scene/scene/one.toml\""));
}

fn a_scenes_text_stays_text_in_the_page() {
    let workshop = Workshop::new();
    workshop.write("a&b#.toml", "version = 1\ncaption = '\"><script>alert(1)</script>'");
    workshop.run("export a&b#.toml -o site --follow scroll");
    let page = fs::read_to_string(workshop.path("site/index.html")).unwrap();
    assert!(page.contains("<title>&quot;&gt;&lt;script&gt;alert(1)") && !page.contains("<script>"), "{page}");
    assert!(page.contains("src=\"scene/a%26b%23.toml\"") && page.contains(" follow=\"scroll\" style"), "{page}");
}

fn an_export_replaces_nothing_unasked_and_refuses_what_is_no_scene() {
    let workshop = Workshop::new();
    workshop.write("index.html", "mine");
    workshop.refuse("export scene.toml -o .", 1, "index.html exists already; add --force");
    assert_eq!(workshop.files(), ["index.html", "scene.toml"]);
    workshop.run("export scene.toml -o . --force");
    workshop.refuse("export scene/scene.toml -o . --force", 1, "it is an input");
    workshop.write("chat.xml", "<i></i>");
    workshop.refuse("export chat.xml -o site", 1, "only a scene or art can be exported");
    workshop.write("bad.toml", "version = 1\n[[sprite]]\nimage = 'none.png'");
    workshop.refuse("export bad.toml -o site", 1, "bad.toml:3: cannot read the image");
    assert!(!workshop.path("site").exists());
}
