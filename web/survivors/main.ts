import start from "../generated/dusk.js";
import wasm from "../generated/dusk_bg.wasm";

await start({ module_or_path: new URL(wasm, import.meta.url) });
