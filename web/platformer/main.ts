import start from "../generated/game.js";
import wasm from "../generated/game_bg.wasm";

await start({ module_or_path: new URL(wasm, import.meta.url) });
