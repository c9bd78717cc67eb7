import start from "../generated/game.js";
import wasm from "../generated/game_bg.wasm";

const SAVE = "platformer-save.json";

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const status = byId("multiplane-status");

// The game itself writes a failure into the status line, and makes that line an alert.
new MutationObserver(() => {
  byId("remedies").hidden = status.getAttribute("role") !== "alert";
  byId("new-game").hidden = !status.textContent.includes(SAVE);
}).observe(status, { attributes: true });

byId("retry").onclick = () => location.reload();
byId("new-game").onclick = () => {
  localStorage.setItem(`${SAVE}.damaged`, localStorage.getItem(SAVE) ?? "");
  localStorage.removeItem(SAVE);
  location.reload();
};

try {
  await start({ module_or_path: new URL(wasm, import.meta.url) });
} catch (error) {
  if (status.getAttribute("role") !== "alert") {
    status.textContent = `The game could not be downloaded or started: ${String(error)}`;
    status.setAttribute("role", "alert");
  }
}
