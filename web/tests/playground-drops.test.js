// A later drop completes a project, and Save gives all that the project's scene needs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { assertNear, eventually, BINARY, makeVideo, Picture, skip, WEB, withPage } from "./browser.js";
import {
  BLUE,
  browser,
  button,
  commentsOf,
  drop,
  GREEN,
  hasText,
  isIn,
  mapNaming,
  openProject,
  placeOf,
  png,
  projects,
  ready,
  RED,
  reload,
  saved,
  says,
  SCENE,
  scratch,
  shows,
  slider,
  stage,
  STILL,
  text,
  type,
  valueOf,
  visit,
  write,
  writeLayers,
  YELLOW,
} from "./playground.js";

const video = makeVideo(scratch);

function openRaster(color) {
  const stack = '<image w="64" h="32"><stack><layer name="lawn" src="a.png"/></stack></image>';
  const files = { mimetype: "image/openraster", "stack.xml": stack, "a.png": png(color, 64, 32) };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])), {
    level: 0,
  });
}

test("a map gets its image from a later drop, and never from the demos", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, write("level.tmx", mapNaming("art/sky.png")));
    await says(page, /"art\/sky\.png": there is no such file/);
    await drop(page, write("sky.png", png(GREEN, 8, 8)));
    await slider(page, "Parallax of ground").press("Home");
    assert.equal(await page.getByRole("alert").count(), 0);
    await reload(page);
    assert.match(await text(page), /name = "ground"\s+parallax = 0/);
    await shows(page, GREEN);

    await drop(page, write("repainted/sky.png", png(BLUE, 8, 8)));
    await button(page, "Cancel").click();
    await shows(page, GREEN);
    await drop(page, join(scratch, "repainted/sky.png"));
    await button(page, "Replace").click();
    await shows(page, BLUE);
    assert.deepEqual(await projects(page), ["from a link", "level"]);
  }));

test("a link from one's own files asks for them, though the demos have art of that name", () =>
  withPage(browser, { ...STILL, permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await visit(page);
    await drop(page, dirname(write("own/art/sky.png", png(BLUE, 64, 32))));
    await isIn(page, "art");
    await button(page, "Copy link").click();
    await says(page, /and not your files/);
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await withPage(browser, STILL, async (stranger) => {
      await stranger.goto(link);
      await ready(stranger);
      await says(stranger, /"art\/sky\.png": there is no such file/);
      await button(stranger, "Use the demos' art").click();
      await slider(stranger, "Depth of sky").waitFor();
    });
  }));

test("a new layer and a saved scene complete a folder of layers, and its tuning stays", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    const folder = writeLayers("valley");
    await drop(page, folder);
    await slider(page, "Depth of 1 sky").press("End");
    await openProject(page, "from a link");

    write("valley/3 grass.png", png(GREEN, 64, 4));
    await drop(page, folder);
    await says(page, 'Added 3 grass.png to "valley"');
    await drop(page, write("2 trees.png", png(YELLOW, 64, 8)));
    await says(page, "Added 2 trees.png");
    await reload(page);
    await shows(page, BLUE, RED, YELLOW, GREEN);
    const depths = await Promise.all(
      ["1 sky", "2 hills", "2 trees", "3 grass"].map((name) => valueOf(page, `Depth of ${name}`)),
    );
    assert.deepEqual(depths.slice(0, 2), ["∞", "1"]);
    assert.ok(1 > depths[2] && depths[2] > depths[3], `${depths}`);

    const archive = await saved(page);
    await slider(page, "Depth of 1 sky").press("Home");
    await drop(page, write("scene (1).toml", unzipSync(archive.bytes)["scene.toml"]));
    await button(page, "Replace").click();
    await eventually(async () => assert.equal(await valueOf(page, "Depth of 1 sky"), "∞"));
    assert.deepEqual(await projects(page), ["from a link", "valley"]);

    await withPage(browser, STILL, async (stranger) => {
      await visit(stranger);
      await drop(stranger, write(archive.name, archive.bytes));
      await shows(stranger, YELLOW);
      await drop(stranger, write("4 weeds.png", png([255, 0, 255], 64, 2)));
      await shows(stranger, [255, 0, 255]);
      assert.equal(await valueOf(stranger, "Depth of 1 sky"), "∞");

      await button(stranger, "Open as a new project").click();
      await isIn(stranger, "layers");
      await openProject(stranger, "valley");
      await slider(stranger, "Depth of 3 grass").waitFor();
      assert.equal(await slider(stranger, "Depth of 4 weeds").count(), 0);
    });
  }));

test("a stray file in a folder does not take it over", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    writeLayers("pack/layers");
    const strays = {
      "Cargo.toml": '[package]\nname = "game"\nversion = "0.1.0"\n',
      "README.md": `version = 1\nUse \`1 sky.png\`.\n${SCENE}`,
      "other.toml": SCENE,
      "cover.png": png(GREEN, 64, 32),
      "sheet.json": '{"frames": {}, "meta": {"layers": []}}',
      "tiles.tsx": '<tileset tilewidth="8" tileheight="8"/>',
      "icon.ora": openRaster(GREEN),
      "chat.xml": commentsOf(GREEN),
      "trailer.mp4": "",
      empty: "",
    };
    for (const [name, content] of Object.entries(strays)) write(`pack/${name}`, content);
    await drop(page, join(scratch, "pack"));
    await isIn(page, "pack");
    await shows(page, BLUE, RED);
    assert.equal(await page.getByRole("alert").count(), 0);

    await page.locator("#files").setInputFiles(join(scratch, "pack/icon.ora"));
    await isIn(page, "icon");
    await reload(page);
    await eventually(async () => assert.deepEqual((await stage(page)).at(200, 150), GREEN));
  }));

const seek = (page, time) => page.$eval("video", (video, time) => (video.currentTime = time), time);
const isOverVideo = (page, ...colors) => shows(page, [0, 0, 64], ...colors);

test("a video and its comment files come together in any order, and the buttons act on the video", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, write("a.xml", commentsOf(GREEN)));
    await isIn(page, "a");
    await drop(page, video);
    await says(page, "Added video.webm");
    await drop(page, write("b.xml", commentsOf(YELLOW, 1, 4)));
    await says(page, "Added b.xml");
    await reload(page);
    await seek(page, 2);
    await isOverVideo(page, GREEN, YELLOW);
    const picture = new Picture((await saved(page, "Save picture")).bytes);
    assertNear(picture.boxOf(GREEN), (await stage(page)).boxOf(GREEN));
    assertNear(picture.at(picture.width >> 1, picture.height >> 1), [0, 0, 64], 4);

    await button(page, "Pause").click();
    await page.waitForFunction(() => document.querySelector("video").currentTime > 2.1);
    await page.getByRole("button", { name: "Pause", pressed: false }).click();
    await button(page, "Restart").click();
    assert.deepEqual(await page.$eval("video", ({ paused, currentTime }) => [paused, currentTime]), [true, 0]);

    await button(page, "Close the video").click();
    await page.locator("#multiplane").waitFor();
    await openProject(page, "from a link");
    await drop(page, video, write("video.description", "About it"), write("video.png", png(BLUE, 8, 8)));
    await says(page, "Drop a comment file");
    await drop(page, write("c.xml", commentsOf(RED)));
    await says(page, 'Added c.xml to "video"');
    await seek(page, 2);
    await isOverVideo(page, RED);
    assert.equal(await placeOf(page, GREEN), undefined);
  }));

test("more comment files keep the scene's settings, and only those that play at once share the screen", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, write("part1.xml", commentsOf(GREEN, 0)));
    await isIn(page, "part1");
    await type(page, 'version = 1\n[comments]\nfile = "part1.xml"\nfont_size = 40\n');
    await drop(page, write("part2.xml", commentsOf(RED, 400)));
    await hasText(page, /"part2.xml"\nfont_size = 40/);
    assert.doesNotMatch(await text(page), /area/);
    await drop(page, write("other.xml", commentsOf(YELLOW, 0)), write("bad.xml", "<i><d"));
    await hasText(page, /other\.xml/);
    await button(page, "Pause").click();
    await eventually(async () =>
      assert.ok((await placeOf(page, GREEN))[3] < 0 && (await placeOf(page, YELLOW))[1] >= 0),
    );
  }));

let unpacked = 0;

/** Saves the open project into an empty folder, and returns what `multiplane check` reports there. */
async function checkSaved(page) {
  const { name, bytes } = await saved(page);
  const folder = `saved ${++unpacked}/empty`;
  const files = Object.entries(name.endsWith(".zip") ? unzipSync(bytes) : { [name]: bytes });
  for (const [path, content] of files) {
    assert.doesNotMatch(path, /^\/|\.\.|:/);
    write(`${folder}/${path}`, content);
  }
  const scene = files.find(([path]) => path.endsWith(".toml"))[0];
  return check(scene, join(scratch, folder));
}

function check(scene, cwd) {
  const { status, stdout, stderr } = spawnSync(BINARY, ["check", "--json", scene], { cwd, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test("`multiplane check` accepts each demo that is saved into an empty folder", { skip }, () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    for (const name of readdirSync(`${WEB}/../assets`).filter((name) => /^[a-z]+\.toml$/.test(name))) {
      await button(page, name.replace(".toml", "")).click();
      await isIn(page, name.replace(".toml", ""));
      assert.deepEqual(await checkSaved(page), check(name, `${WEB}/../assets`));
    }
  }),
);

test("`multiplane check` accepts saved art, maps and comments, wherever their files were named", { skip }, () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    const tile = write("Tile.PNG", png(GREEN, 8, 8));
    const drops = {
      dunes: [[writeLayers("dunes")], "2 hills"],
      lawn: [[write("lawn.ora", openRaster(GREEN))], "lawn"],
      above: [[write("above.tmx", mapNaming("../../art/tile.png")), tile], "ground"],
      rooted: [[write("rooted.tmx", mapNaming("/no/such/folder/tile.png")), tile], "ground"],
      windows: [[write("windows.tmx", mapNaming("D:\\art\\tile.png")), tile], "ground"],
      valley: [[resolve(WEB, "../assets/platformer")], "map"],
      one: [[write("one.xml", commentsOf(RED)), write("two.xml", commentsOf(GREEN))], "map"],
    };
    for (const [name, [files, layer]] of Object.entries(drops)) {
      await drop(page, ...files);
      await isIn(page, name);
      const { layers, warnings } = await checkSaved(page);
      assert.ok(layers.includes(layer), `${name}: ${layers}`);
      assert.deepEqual(warnings, []);
    }
  }),
);
