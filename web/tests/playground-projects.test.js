// The playground keeps each thing that is opened as a project, and nothing replaces one unasked.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, WEB, withPage } from "./browser.js";
import {
  BLUE,
  browser,
  button,
  drop,
  GREEN,
  hasText,
  isIn,
  linkTo,
  mapNaming,
  openProject,
  png,
  projects,
  ready,
  RED,
  reload,
  says,
  SCENE,
  shows,
  site,
  slider,
  STILL,
  text,
  type,
  valueOf,
  visit,
  write,
  writeLayers,
} from "./playground.js";

/** Runs in the page. It reads, or with `files` writes, the store in which `idb-keyval` keeps its entries. */
function useDatabase(files) {
  return new Promise((resolve) => {
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
    opening.onsuccess = () => {
      const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
      const stored = files?.map(([path, bytes]) => ({ path, bytes: new Uint8Array(bytes) }));
      if (stored) store.put(stored, "multiplane:files");
      const keys = store.getAllKeys();
      store.transaction.oncomplete = () => resolve(keys.result);
    };
  });
}

/** Fills the browser's storage as version 0.1 did, and then opens the playground. */
async function upgradeFrom(page, texts, files) {
  await page.route("**/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: "<link rel=icon href=data:,>" }),
  );
  await page.goto(`${site.url}blank`);
  const entries = Object.entries(texts).map(([key, value]) => [`multiplane:${key}`, value]);
  await page.evaluate((entries) => entries.forEach((entry) => localStorage.setItem(...entry)), entries);
  await page.evaluate(
    useDatabase,
    Object.entries(files).map(([path, bytes]) => [path, [...Buffer.from(bytes)]]),
  );
  await page.goto(site.url);
  await ready(page);
}

test("each link is a project, which can be renamed and deleted, and Reset asks first", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await type(page, `${SCENE}# first`);
    await page.goto(linkTo(SCENE.replace("#f00", "#0f0")));
    await shows(page, GREEN);
    await drop(page, writeLayers("hills"));
    await isIn(page, "hills");
    assert.deepEqual(await projects(page), ["from a link", "from a link 2", "hills"]);

    await button(page, "Projects").click();
    await button(page, "Rename from a link").click();
    await page.getByRole("textbox", { name: "Name" }).fill("<b>mine");
    await page.keyboard.press("Enter");
    await button(page, "Delete from a link 2").click();
    await button(page, "Cancel").click();
    assert.equal((await page.evaluate(useDatabase)).length, 2);
    await button(page, "Delete hills").click();
    await button(page, "Delete").click();
    await eventually(async () => assert.deepEqual(await page.evaluate(useDatabase), []));
    await button(page, "Open <b>mine").click();
    await isIn(page, "<b>mine");
    await reload(page);
    assert.deepEqual(await projects(page), ["<b>mine", "from a link 2"]);

    await button(page, "Reset").click();
    await button(page, "Cancel").click();
    assert.equal(await text(page), `${SCENE}# first`);
    await button(page, "Reset").click();
    await page.getByRole("dialog").getByRole("button", { name: "Reset" }).click();
    await eventually(async () => assert.equal(await text(page), SCENE));
    await button(page, "Undo").click();
    assert.equal(await text(page), `${SCENE}# first`);
  }));

test("two tabs in one project both keep their work, even when one deletes it", () =>
  withPage(browser, STILL, async (first) => {
    await visit(first);
    await drop(first, writeLayers("shared"));
    await slider(first, "Depth of 1 sky").waitFor();
    await eventually(async () => assert.equal((await first.evaluate(useDatabase)).length, 2));
    const second = await first.context().newPage();
    await second.goto(site.url);
    await ready(second);

    await slider(first, "Zoom").press("End");
    await slider(second, "Zoom").press("Home");
    await says(second, 'your changes here are kept as "shared (copy)"');
    await slider(first, "Fog").press("End");
    for (const [tab, zoom] of [
      [first, /zoom = 4\n/],
      [second, /zoom = 0.25\n/],
    ]) {
      await reload(tab);
      assert.match(await text(tab), zoom);
    }

    await button(second, "Projects").click();
    for (const name of ["shared", "shared (copy)"]) {
      await button(second, `Delete ${name}`).click();
      await button(second, "Delete").click();
      await button(second, `Delete ${name}`).waitFor({ state: "detached" });
    }
    await eventually(async () => assert.deepEqual(await second.evaluate(useDatabase), []));
    await second.close();
    await slider(first, "Fog").press("Home");
    await eventually(async () => assert.equal((await first.evaluate(useDatabase)).length, 2));
    await reload(first);
    assert.match(await text(first), /zoom = 4\n/);
    await slider(first, "Zoom").press("Home");
    await shows(first, BLUE, RED);
  }));

test("a file that cannot be opened changes nothing, and nothing is stored before it has loaded", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await drop(page, writeLayers("tuned"));
    await slider(page, "Depth of 1 sky").press("End");
    const strays = {
      "README.md": `# A game\n\n\`\`\`toml\n${SCENE}\`\`\`\n`,
      "Cargo.toml": '[package]\nname = "game"\nversion = "0.1.0"\n',
      "Cargo.lock": 'version = 4\n\n[[package]]\nname = "game"\n',
      "empty.txt": "",
      "empty.toml": "",
      "broken.tmx": "<map>\n<layer",
      "broken.png": "no picture",
      "broken.zip": "PK",
      "broken.mp4": "no video",
    };
    for (const [name, content] of Object.entries(strays)) {
      await drop(page, write(name, content));
      await page.getByRole("alert").getByText(name).waitFor();
      assert.equal(await valueOf(page, "Depth of 1 sky"), "∞", name);
    }
    await drop(page, write("typo.toml", `${SCENE}sise = 2`));
    await says(page, /Line 11/);
    await drop(page, write("bare.tmx", mapNaming("gone.png")));
    await says(page, /gone\.png/);
    assert.deepEqual(await projects(page), ["from a link", "tuned"]);
    await openProject(page, "tuned");
    assert.equal(await valueOf(page, "Depth of 1 sky"), "∞");
    await shows(page, BLUE, RED);
  }));

test("when storage is full it says so, and keeps the work for as long as the tab is open", () =>
  withPage(browser, STILL, async (page) => {
    await visit(page);
    await page.evaluate(() => {
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // A smaller one may still fit.
        }
      }
    });
    await type(page, `${SCENE}# unkept`);
    await says(page, /cannot keep "from a link"/);
    await page.goto(linkTo("version = 1"));
    await isIn(page, "from a link 2");
    await openProject(page, "from a link");
    assert.equal(await text(page), `${SCENE}# unkept`);

    await page.evaluate(() =>
      Object.keys(localStorage).forEach((key) => /^filler/.test(key) && localStorage.removeItem(key)),
    );
    await type(page, `${SCENE}# kept`);
    await page.locator(".message").waitFor({ state: "detached" });
  }));

test("all that version 0.1 stored opens whole", () =>
  withPage(browser, STILL, async (page) => {
    const chat = readFileSync(`${WEB}/../assets/chat.toml`, "utf8");
    const own = 'version = 1\nmap = "maps/level.tmx"\n[camera]\nzoom = 4\n';
    const linked = 'version = 1\n[[sprite]]\nimage = "art/sun.png"\n';
    const texts = {
      scene: "my files",
      "edit:chat": `# my chat\n${chat}`,
      "original:my files": own,
      "edit:my files": `${own}# my map`,
      "original:from a link": linked,
      "edit:from a link": `${linked}# my link`,
    };
    await upgradeFrom(page, texts, {
      "game/Cargo.toml": "[package]",
      "game/level.toml": own.replaceAll("\n", "\r\n"),
      "game/maps/level.tmx": mapNaming("../art/tile.png"),
      "game/art/tile.png": png(GREEN, 8, 8),
      "game/old/tile.png": png(RED, 8, 8),
    });
    assert.equal(await text(page), `${own}# my map`);
    await reload(page);
    await shows(page, GREEN);
    assert.deepEqual(await projects(page), ["chat", "from a link", "my files"]);
    assert.ok(!(await page.evaluate(useDatabase)).includes("multiplane:files"));
    await button(page, "Reset").click();
    await page.getByRole("dialog").getByRole("button", { name: "Reset" }).click();
    await eventually(async () => assert.equal(await text(page), own));

    await page.goto(linkTo(linked));
    await hasText(page, /# my link/);
    await says(page, /no art\/sun\.png of its own, so the demos' art is shown/);
    await button(page, "chat").click();
    await hasText(page, /^# my chat\n/);
    await slider(page, "Depth of peaks").waitFor();
  }));
