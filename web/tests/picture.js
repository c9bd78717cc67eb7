// Takes the picture of docs/playground.md, after `web/build`: `node web/tests/picture.js`.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, serve, WEB, withPage } from "./browser.js";

const site = await serve(`${WEB}/site`);
const browser = await launch();
try {
  await withPage(browser, { viewport: { width: 1366, height: 660 } }, async (page) => {
    await page.goto(site.url);
    await page.locator("#source:not([inert])").waitFor();
    await page.getByRole("button", { name: "winter", exact: true }).click();
    await page.getByRole("heading", { name: "winter", exact: true }).waitFor();
    await sleep(5000);
    const output = ["-quality", "85", `${WEB}/../docs/pictures/playground.webp`];
    execFileSync("ffmpeg", ["-y", "-v", "error", "-i", "-", ...output], { input: await page.screenshot() });
  });
} finally {
  await Promise.all([site.close(), browser.close()]);
}
