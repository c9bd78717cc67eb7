// Keeps the text, the sliders and the playing scene in step, and remembers the edits to each scene.

import { Editor } from "./editor.js";
import { describe, Playground, type Report, type Slider } from "./engine.js";
import { create, find, guarded, say, showMistake } from "./page.js";
import { Sliders } from "./sliders.js";
import { keep, keepFiles, recall, recallFiles, type Stored } from "./storage.js";

/** The scenes that are not demos. */
export const OWN = "my files";
export const LINKED = "from a link";
/** In milliseconds after the last key. */
const TYPING_PAUSE = 180;

export class Workbench {
  /** A demo's name, `OWN` or `LINKED`. */
  scene = "";
  readonly #engine: Playground;
  readonly #editor = new Editor(find("#editor", HTMLElement), () => this.#typed());
  readonly #sliders = new Sliders((index, value) => this.#slid(index, value));
  readonly #onOpen: () => void;
  /** The text before any edit. */
  #original = "";
  #files: Stored[] | undefined;
  #typing: number | undefined;
  #hasWarned = false;

  constructor(engine: Playground, onOpen: () => void) {
    this.#engine = engine;
    this.#onOpen = onOpen;
  }

  get text(): string {
    return this.#editor.text;
  }

  /** One that is no longer there gives the first demo. */
  async open(scene: string): Promise<void> {
    const files = scene === OWN ? (this.#files ??= await recallFiles()) : [];
    const original =
      this.#use(files) ?? (scene === LINKED ? recall(`original:${LINKED}`) : Playground.demo_text(scene));
    if (original === undefined) return this.open(Playground.demos()[0] ?? "");
    this.#start(scene, original, recall(`edit:${scene}`) ?? original);
  }

  async openFiles(files: Stored[]): Promise<void> {
    const original = files.length > 0 ? this.#use(files) : undefined;
    if (original === undefined) throw new Error("There are no files in that.");
    this.#files = files;
    this.#replace(OWN, original);
    if (!(await keepFiles(files))) say("The browser cannot keep these files, so they will be gone after a reload.");
  }

  openLinked(text: string): void {
    this.#use([]);
    this.#replace(LINKED, text);
  }

  /** Edits stay if it is the same scene again. Otherwise the editor's undo leads back to them. */
  #replace(scene: string, original: string): void {
    const [edited, isSame] = [recall(`edit:${scene}`), recall(`original:${scene}`) === original];
    keep(`original:${scene}`, original);
    this.#start(scene, original, edited ?? original);
    if (edited === undefined || isSame) return;
    this.reset();
    say("This takes the place of a scene that you had edited. Undo in the editor brings that text back.");
  }

  /** It can be undone in the editor. */
  reset(): void {
    this.#editor.change(this.#original);
    this.#remember();
    this.play(true);
  }

  play(restarts: boolean): void {
    clearTimeout(this.#typing);
    this.#typing = undefined;
    const report = JSON.parse(this.#engine.play(this.text, restarts)) as Report;
    this.#editor.mark(report);
    this.#showSliders();
    this.#sliders.setEnabled(!report.error);
    showMistake(report.error ? describe(report.error) : "");
    find("#caption", HTMLElement).textContent = report.caption;
    if (report.warnings.length > 0 || this.#hasWarned) say(report.warnings.map(describe).join("\n"));
    this.#hasWarned = report.warnings.length > 0;
  }

  #use(files: Stored[]): string | undefined {
    for (const { path, bytes } of files) this.#engine.add_file(path, bytes);
    return this.#engine.use_files();
  }

  #start(scene: string, original: string, text: string): void {
    [this.scene, this.#original] = [scene, original];
    this.#onOpen();
    this.#editor.open(original);
    this.#showScenes();
    // If the edits have a mistake in them, the scene as it was is the last good one.
    if (text !== original) {
      this.#engine.play(original, true);
      this.#editor.open(text);
    }
    keep("scene", scene);
    this.#remember();
    this.play(true);
  }

  #showScenes(): void {
    const has = (scene: string) => (this.scene === scene || recall(`original:${scene}`) !== undefined ? [scene] : []);
    const scenes = [...Playground.demos(), ...has(OWN), ...has(LINKED)];
    const list = find("#demos", HTMLElement);
    if (list.textContent !== scenes.join("")) {
      list.replaceChildren(
        ...scenes.map((scene) => create("button", { onclick: guarded(() => this.open(scene)) }, scene)),
      );
    }
    for (const button of list.children) button.ariaPressed = String(button.textContent === this.scene);
  }

  #typed(): void {
    this.#remember();
    clearTimeout(this.#typing);
    this.#typing = window.setTimeout(
      guarded(() => this.play(false)),
      TYPING_PAUSE,
    );
  }

  #slid(index: number, value: number): void {
    // What was typed last may have changed which sliders there are.
    if (this.#typing !== undefined) {
      this.play(false);
      return;
    }
    this.#editor.change(this.#engine.slide(index, value));
    this.#remember();
    this.#showSliders();
  }

  #showSliders(): void {
    this.#sliders.show(JSON.parse(this.#engine.sliders()) as Slider[]);
  }

  #remember(): void {
    const edited = this.text === this.#original ? undefined : this.text;
    if (!keep(`edit:${this.scene}`, edited) && edited)
      say("The browser cannot keep your edits. Save the scene before you leave.");
  }
}
