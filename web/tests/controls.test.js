import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { eventually, launch, Picture, serve, WEB, withPage } from "./browser.js";

const site = await serve(`${WEB}/site`);
const browser = await launch();
after(() => Promise.all([site.close(), browser.close()]));

const PHONE = { viewport: { width: 740, height: 360 }, hasTouch: true, isMobile: true };
/** The middle of the button in the corner, which has a white triangle. */
const BUTTON = { x: 667, y: 260 };

async function open(page, game) {
  await page.goto(`${site.url}${game}/`);
  await page.locator("#multiplane-status").waitFor({ state: "hidden" });
  const session = await page.context().newCDPSession(page);
  return (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
}

const changes = (page, start) =>
  eventually(async () => assert.ok((await Picture.of(page)).differenceFrom(start, 16) > 0.3));

for (const game of ["platformer", "survivors"]) {
  test(`${game} plays by touch on a phone`, () =>
    withPage(browser, PHONE, async (page) => {
      const touch = await open(page, game);
      const start = await Picture.of(page);
      const buttonIsBright = async () => Math.min(...(await Picture.of(page)).at(BUTTON.x, BUTTON.y)) > 225;
      assert.ok(Math.min(...start.at(BUTTON.x, BUTTON.y)) > 125 && !(await buttonIsBright()));
      await touch("touchStart", { x: 100, y: 250 });
      await touch("touchMove", { x: 170, y: 250 });
      await touch("touchStart", { x: 170, y: 250 }, BUTTON);
      await eventually(async () => assert.ok(await buttonIsBright()));
      await changes(page, start);
    }));
}

test("a gamepad that is plugged in while the platformer runs moves the hero", () =>
  withPage(browser, {}, async (page) => {
    await open(page, "platformer");
    const start = await Picture.of(page);
    await page.evaluate(() => {
      const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
      const pad = { id: "A pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
      navigator.getGamepads = () => [pad];
      setTimeout(() => (pad.axes = [1, 0, 0, 0]), 1500);
    });
    await changes(page, start);
  }));

test("a screenshot is a download", () =>
  withPage(browser, {}, async (page) => {
    await open(page, "survivors");
    const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
    const { width, height } = new Picture(readFileSync(await download.path()));
    assert.deepEqual([download.suggestedFilename(), width, height], ["dusk.png", 640, 360]);
  }));
