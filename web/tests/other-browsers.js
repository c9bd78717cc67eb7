// Looks at the playground and the platformer in Firefox and WebKitGTK. `.ci/release` runs this under Xvfb.
// Usage: node other-browsers.js [FOLDER], where the folder is for the screenshots.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { assertNear, eventually, Picture, scratchFolder, serve, WEB } from "./browser.js";

const site = await serve(`${WEB}/site`);
after(site.close);

const MINI_BROWSER = execFileSync("sh", ["-c", "ls /usr/lib/*/webkit2gtk-4*/MiniBrowser | head -n 1"], {
  encoding: "utf8",
});
const NO_WELCOME = ['"browser.aboutwelcome.enabled", false', '"browser.preonboarding.enabled", false'];
const BROWSERS = {
  Firefox(address, home) {
    writeFileSync(`${home}/user.js`, NO_WELCOME.map((setting) => `user_pref(${setting});\n`).join(""));
    return ["firefox-esr", "--profile", home, "--width", "1280", "--height", "720", address];
  },
  WebKitGTK: (address) => [MINI_BROWSER.trim(), "--geometry=1280x720", address],
};

function screenshot(name) {
  const grab = ["-v", "error", "-f", "x11grab", "-draw_mouse", "0", "-i", process.env.DISPLAY, "-frames:v", "1"];
  const png = execFileSync("ffmpeg", [...grab, "-c:v", "png", "-f", "image2pipe", "-"], { maxBuffer: 1 << 26 });
  if (process.argv[2]) writeFileSync(`${process.argv[2]}/${name}.png`, png);
  return new Picture(png);
}

/** Opens a page in a browser with no history, and waits until the screen passes a check. */
async function expectOnScreen(browser, name, address, check) {
  const home = scratchFolder();
  const [program, ...flags] = BROWSERS[browser](address, home);
  const running = spawn(program, flags, { env: { ...process.env, HOME: home }, stdio: "ignore", detached: true });
  const ended = once(running, "exit");
  try {
    await eventually(() => check(screenshot(`${browser} ${name}`)));
  } finally {
    process.kill(-running.pid, "SIGKILL");
    await ended;
  }
}

/** With the camera at x = 100, the layer's square is drawn 50 to the right of the other. */
const SCENE = `version = 1
camera = { position = [100, 0] }
layer = [{ name = "far", parallax = 0.5 }]
sprite = [{ color = "#f0f", size = [20, 20] }, { layer = "far", color = "#0f0", size = [40, 40] }]
`;

for (const browser of Object.keys(BROWSERS)) {
  test(`the playground draws parallax in ${browser}`, () =>
    expectOnScreen(browser, "playground", `${site.url}#scene=${deflateSync(SCENE).toString("base64url")}`, (screen) => {
      const [left, top, right, bottom] = screen.boxOf([255, 0, 255], 4);
      assertNear([right - left, bottom - top], [20, 20]);
      // The list of layers has a thumbnail of the green square too.
      const isNearby = (x, y) => Math.abs(x - left) < 150 && Math.abs(y - top) < 100;
      assertNear(screen.boxOf([0, 255, 0], 4, isNearby), [left + 40, top - 10, left + 80, top + 30]);
    }));

  test(`the platformer draws in ${browser}`, () =>
    expectOnScreen(browser, "platformer", `${site.url}platformer/`, (screen) => {
      // The HUD's hearts are the only strong red. They are in the top left corner, over a sky of many colours.
      const isRed = (level, index) => index % 4 === 0 && level > 200 && screen.data[index + 1] < 120;
      const corner = screen.data.subarray(0, screen.data.length / 2);
      assert.ok(corner.filter(isRed).length > 300);
      assert.ok(new Set(screen.data.subarray(screen.data.length / 2)).size > 60);
    }));
}
