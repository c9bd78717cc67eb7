// The fonts for emoji and for scripts other than Latin, Greek and Cyrillic, which only a scene with text needs.

import start, { fallback_fonts as unpack } from "../../generated/fonts.js";
import wasm from "../../generated/fonts_bg.wasm";
import { fetchFromSite } from "./site.js";

export async function fetchFallbackFonts(): Promise<Uint8Array> {
  await start({ module_or_path: fetchFromSite(wasm) });
  return unpack();
}
