// For a script tag: it sets `window.Danmaku`.

import Danmaku from "./danmaku.js";
import { readers } from "./files.js";

const script = document.currentScript;
if (script instanceof HTMLScriptElement && script.src) {
  const address = new URL("readers.js", script.src).href;
  readers.load = () => import(address) as ReturnType<typeof readers.load>;
}
Object.assign(globalThis, { Danmaku });
