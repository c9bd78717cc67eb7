// The `<multiplane-scene>` element.

import type { ScenePlayer } from "../../generated/scene.js";
import { fromScript, fromServer, loadScene } from "./files.js";
import { leanByPointer, leanByScroll, type Lean } from "./follow.js";
import { Screen } from "./screen.js";

const STYLE = `
  :host { display: block; position: relative; overflow: hidden; aspect-ratio: 16 / 9; width: 100% }
  :host([hidden]) { display: none }
  canvas { position: absolute; inset: 0; width: 100%; height: 100% }
  ::slotted(img) { display: block; width: 100%; height: 100%; object-fit: cover }
  canvas ~ slot::slotted(img) { opacity: 0 }
  ::slotted(:not(img)) { position: relative }
`;
/** A frame that comes later than this many seconds does not make the scene jump ahead. */
const LONGEST_STEP = 0.25;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Plays the scene file that the attribute `src` names. An `<img>` inside the element shows until then. The attribute
 * `follow` can be `scroll` or `pointer`, and `paused` holds the scene still. The element sends `load` after its first
 * frame, and `error` if the scene cannot be played.
 */
export class MultiplaneScene extends HTMLElement {
  static readonly observedAttributes = ["src", "follow", "paused"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #wake = () => this.#requestFrame();
  readonly #sizes = new ResizeObserver(this.#wake);
  readonly #sight = new IntersectionObserver((entries) => {
    this.#isOnScreen = entries.at(-1)?.isIntersecting ?? false;
    this.#requestFrame();
  });
  #playing: { player: ScenePlayer; screen: Screen } | undefined;
  /** Stands for the load that is under way or done. A load that is no longer this one is thrown away. */
  #load: symbol | undefined;
  #isOnScreen = false;
  #isFrameRequested = false;
  #lastFrame: number | undefined;
  #lean: Lean = [0, 0];

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(document.createElement("slot"));
  }

  connectedCallback(): void {
    this.#sizes.observe(this);
    this.#sight.observe(this);
    reducedMotion.addEventListener("change", this.#wake);
  }

  disconnectedCallback(): void {
    this.#sizes.disconnect();
    this.#sight.disconnect();
    reducedMotion.removeEventListener("change", this.#wake);
    this.#isOnScreen = false;
    this.#unload();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    // Only a new load gives the camera back to the scene.
    if (name !== "paused" && old !== value) this.#unload();
    this.#requestFrame();
  }

  #unload(): void {
    this.#playing?.screen.close();
    this.#playing?.player.free();
    this.#playing = this.#load = undefined;
  }

  #fail(error: unknown): void {
    this.#unload();
    this.#load = Symbol();
    const message = error instanceof Error ? error.message : String(error);
    console.error(`<multiplane-scene>: ${message}`);
    this.dispatchEvent(new ErrorEvent("error", { message }));
  }

  async #start(src: string): Promise<void> {
    const load = (this.#load = Symbol());
    try {
      const offline = location.protocol === "file:" ? this.getAttribute("offline") : null;
      const player = await loadScene(new URL(src, this.baseURI), offline ? await fromScript(offline) : fromServer);
      const screen = await Screen.open();
      if (load === this.#load) {
        this.#playing = { player, screen };
        this.#requestFrame();
      } else {
        screen.close();
        player.free();
      }
    } catch (error) {
      if (load === this.#load) this.#fail(error);
    }
  }

  /** Nothing is loaded or drawn while the element is off screen. */
  #requestFrame(): void {
    const src = this.getAttribute("src");
    if (!this.#isOnScreen || !src) return;
    if (!this.#load) void this.#start(src);
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    requestAnimationFrame((now) => {
      this.#isFrameRequested = false;
      try {
        this.#drawFrame(now);
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  #drawFrame(now: number): void {
    const seconds = Math.min((now - (this.#lastFrame ?? now)) / 1000, LONGEST_STEP);
    this.#lastFrame = undefined;
    const { clientWidth: width, clientHeight: height } = this;
    if (!this.#playing || !this.#isOnScreen || width * height === 0) return;
    const { player, screen } = this.#playing;
    const moves = !reducedMotion.matches && !this.hasAttribute("paused");
    screen.resize(player, width, height);
    if (moves) this.#follow(player, seconds);
    player.advance(moves ? seconds : 0);
    const isDrawn = screen.draw(player);
    if (isDrawn && !screen.canvas.isConnected) {
      this.#root.prepend(screen.canvas);
      this.dispatchEvent(new Event("load"));
    }
    if (moves) this.#lastFrame = now;
    if (moves || !isDrawn) this.#requestFrame();
  }

  #follow(player: ScenePlayer, seconds: number): void {
    const follow = this.getAttribute("follow");
    if (follow === "scroll") this.#lean = leanByScroll(this.getBoundingClientRect());
    else if (follow === "pointer") this.#lean = leanByPointer(this.getBoundingClientRect(), this.#lean, seconds);
    else return;
    player.lean(...this.#lean);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "multiplane-scene": MultiplaneScene;
  }
}

if (!customElements.get("multiplane-scene")) customElements.define("multiplane-scene", MultiplaneScene);
