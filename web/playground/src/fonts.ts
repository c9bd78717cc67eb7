// The fonts, which only a scene with text needs.

import start, { packed_fonts as unpack } from "../../generated/fonts.js";
import wasm from "../../generated/fonts_bg.wasm";
import { fetchFromSite } from "./site.js";

export async function fetchFonts(): Promise<Uint8Array> {
  await start({ module_or_path: fetchFromSite(wasm) });
  return unpack();
}
