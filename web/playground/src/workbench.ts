// Keeps the open project's text, sliders, playing scene and stored copy in step.

import type { Cinema } from "./cinema.js";
import { Editor } from "./editor.js";
import { describe, outlineOf, slidersOf, withFiles, type Edit, type Playground, type Report } from "./engine.js";
import { fetchFonts } from "./fonts.js";
import { headsOf } from "./items.js";
import { clear, guarded, show, textOf, whileLoading } from "./messages.js";
import { find, listOf } from "./page.js";
import { haveSameName, isDemo, newProject, type Project } from "./project.js";
import { demoFilesNamedIn, fetchDemoFile } from "./site.js";
import { Sliders } from "./sliders.js";
import { keep, remove, setLastOpened } from "./storage.js";

/** In milliseconds after the last key. */
const TYPING_PAUSE = 180;
const BLANK_SCENE = "version = 1";

/** What a later drop can change in a project. */
export type Contents = Pick<Project, "files" | "video" | "text" | "original">;

/** The latest gestures on one slider. If they end at `firstValue`, the text goes back to `firstText`. */
interface Sliding {
  index: number;
  firstValue: number;
  firstText: string;
  value: number;
  /** Whether a gesture is under way, whose further changes join the same undo step. */
  isHeld: boolean;
}

/** Sends `change` when another project is opened, or the open one is stored. */
export class Workbench extends EventTarget {
  readonly editor = new Editor(find("#editor", HTMLElement), () => this.#typed());
  readonly #sliders = new Sliders({
    slid: guarded((index, from, to) => this.#slid(index, from, to)),
    released: guarded(() => this.#released()),
  });
  readonly #engine: Playground;
  readonly #cinema: Cinema;
  #project = newProject("", BLANK_SCENE);
  #report: Report | undefined;
  /** The demos' files that the engine has been given for this project. */
  #borrowed = new Set<string>();
  /** Whether the project has contents that are to be stored once they have loaded. */
  #hasNewContents = false;
  #isJustOpened = false;
  #restarts = false;
  #plays = 0;
  #playing = Promise.resolve();
  #isFetchingFonts = false;
  #typing: number | undefined;
  #sliding: Sliding | undefined;

  constructor(engine: Playground, cinema: Cinema) {
    super();
    this.#engine = engine;
    this.#cinema = cinema;
  }

  get project(): Project {
    return this.#project;
  }

  /** What came of the present text, once it has been played. */
  async report(): Promise<Report | undefined> {
    await (this.#typing === undefined ? this.#playing : this.play());
    return this.#report;
  }

  async open(project: Project): Promise<void> {
    // A project that crashes the page is not opened again by a reload.
    setLastOpened("");
    clear("action", "mistake", "warnings", "art", "fonts", "storage", "tabs");
    this.#project = project;
    this.#hasNewContents = project.revision === undefined && !isDemo(project);
    this.#isJustOpened = true;
    this.editor.open(project.text);
    this.#useFiles();
    this.#engine.play(BLANK_SCENE, true);
    find("#caption", HTMLElement).textContent = "";
    this.dispatchEvent(new Event("change"));
    await this.play(true);
  }

  /** The change to the text is one undo step. */
  async update({ files, video, text, original }: Contents): Promise<void> {
    Object.assign(this.#project, { files, video, text, original });
    this.#hasNewContents = true;
    this.editor.change(text);
    this.#useFiles();
    await this.play();
  }

  /** Changes the scene's structure, as one undo step. */
  async edit(edit: Edit): Promise<void> {
    if ((await this.report())?.error) throw new Error("Mend the mistake in the scene's text first.");
    const text = this.#engine.edited(JSON.stringify(edit));
    if (text === undefined) throw new Error("The scene has that already.");
    await this.change(text);
  }

  /** Replaces the text and plays it, as one undo step. */
  async change(text: string): Promise<void> {
    this.editor.change(text);
    this.#edited();
    await this.play();
  }

  /** Whether the text is the one that is playing, so that the engine's own edits would write over nothing. */
  get isInStep(): boolean {
    return this.#typing === undefined && !this.#report?.error;
  }

  async reset(): Promise<void> {
    this.editor.change(this.#project.original);
    this.#edited();
    await this.play(true);
  }

  play(restarts = false): Promise<void> {
    clearTimeout(this.#typing);
    this.#typing = undefined;
    this.#sliding = undefined;
    this.#restarts ||= restarts;
    return (this.#playing = this.#load(++this.#plays));
  }

  async store(): Promise<void> {
    const project = this.#project;
    const { name } = project;
    this.#hasNewContents = false;
    const storing = isDemo(project) && isUntouched(project) ? remove(project) : keep(project);
    setLastOpened(project.id);
    this.dispatchEvent(new Event("change"));
    const outcome = await storing;
    const refusal = `The browser cannot keep "${name}". Save it before you close this tab, or delete other projects.`;
    show("storage", outcome === "refused" ? refusal : "", { isError: true });
    if (outcome === "copied") {
      show("tabs", `Another tab has changed "${name}", so your changes here are kept as "${project.name}".`);
    }
  }

  #useFiles(): void {
    const { files, scenePath, video } = this.#project;
    withFiles(files, (set) => this.#engine.use_files(set, scenePath));
    this.#borrowed = new Set();
    this.#cinema.setVideo(video);
  }

  /** Downloads what the scene needs from beside the page, and gives it to the engine. Every play waits for this. */
  async #fetchWhatSceneNeeds(text: string): Promise<void> {
    const borrowed = this.#borrowed;
    const named = this.#project.demoArt === "never" ? [] : demoFilesNamedIn(text);
    const borrow = async (path: string) => {
      const bytes = await fetchDemoFile(path).catch((cause: unknown) => {
        throw new Error(`${path} could not be downloaded: ${textOf(cause)}.`, { cause });
      });
      // Another project may have been opened meanwhile.
      if (borrowed !== this.#borrowed) return;
      this.#engine.borrow_file(path, bytes);
      borrowed.add(path);
    };
    const downloads = named.filter((path) => !borrowed.has(path)).map(borrow);
    if (downloads.length === 0) return;
    this.#sliders.setEnabled(false);
    await whileLoading("Loading the art…", Promise.all(downloads));
  }

  /** Only the latest of several plays goes on after its downloads. */
  async #load(play: number): Promise<void> {
    const failure = await this.#fetchWhatSceneNeeds(this.#project.text).then(() => undefined, textOf);
    if (play !== this.#plays) return this.#playing;

    const report = this.#isJustOpened ? this.#playFirst() : this.#playText(this.#project.text, this.#restarts);
    this.#report = report;
    this.#restarts = false;
    this.editor.mark(report);
    this.#sliders.load(
      slidersOf(this.#engine),
      headsOf(this.#engine, (edit) => this.edit(edit)),
    );
    this.#sliders.setEnabled(!report.error);
    find("#caption", HTMLElement).textContent = report.caption;
    show("warnings", report.warnings.map(describe).join("\n"));
    this.#showMistake(report, failure);
    this.#showArt(report);
    if (report.error) return;
    if (report.needsFonts && !this.#cinema.isOpen) guarded(() => this.#addFonts())();
    await Promise.all([this.#hasNewContents && this.store(), this.#showComments()]);
  }

  /** The scene plays meanwhile, with boxes for the characters that it lacks, and then starts again. */
  async #addFonts(): Promise<void> {
    if (this.#isFetchingFonts) return;
    this.#isFetchingFonts = true;
    try {
      this.#engine.add_packed_fonts(await whileLoading("Loading the fonts…", fetchFonts()));
    } catch (error) {
      this.#isFetchingFonts = false;
      const offers = { "Try again": () => this.#addFonts() };
      show("fonts", `The fonts could not be downloaded: ${textOf(error)}.`, { isError: true, offers });
      return;
    }
    clear("fonts");
    await this.play(true);
  }

  #playText(text: string, restarts: boolean): Report {
    return JSON.parse(this.#engine.play(text, restarts)) as Report;
  }

  /** If the edits have a mistake in them, the scene as it was is the last good one. */
  #playFirst(): Report {
    const { id, original, text } = this.#project;
    if (text !== original) this.#playText(original, true);
    const unedited = slidersOf(this.#engine);
    const report = this.#playText(text, true);
    this.#sliders.setFirstValues(unedited, slidersOf(this.#engine));
    this.#isJustOpened = false;
    setLastOpened(id);
    return report;
  }

  #showMistake({ error, missing }: Report, failure: string | undefined): void {
    if (!error) {
      clear("mistake");
      return;
    }
    if (failure) {
      show("mistake", failure, { isError: true, offers: { "Try again": () => this.play() } });
      return;
    }
    const useDemoArt = () => {
      this.#project.demoArt = "expected";
      return this.update(this.#project);
    };
    const canBorrow = this.#project.demoArt === "never" && demoFilesNamedIn(missing.join()).length > 0;
    const advice = missing.length > 0 ? "\nDrop or open the missing file to add it to this project." : "";
    show("mistake", describe(error) + advice, {
      isError: true,
      offers: canBorrow ? { "Use the demos' art": useDemoArt } : {},
    });
  }

  #showArt({ borrowed }: Report): void {
    const { demoArt, video } = this.#project;
    if (video && !video.blob) {
      show("art", `The browser has not kept ${video.name}. Drop it again to see the comments over it.`);
    } else if (demoArt === "announced" && borrowed.length > 0) {
      show("art", `This scene has no ${listOf(borrowed)} of its own, so the demos' art is shown.`);
    } else {
      clear("art");
    }
  }

  async #showComments(): Promise<void> {
    if (!this.#cinema.isOpen) return;
    const { files, text } = this.#project;
    const fileAt = (path: string) =>
      files.find((file) => file.path === path) ?? files.find((file) => haveSameName(file.path, path)) ?? [];
    await this.#cinema.setComments(outlineOf(text).commentFiles.flatMap(fileAt));
  }

  /** The visitor's edits are stored at once, even with a mistake in them. */
  #edited(): void {
    clear("action");
    this.#project.text = this.editor.text;
    guarded(() => this.store())();
  }

  #typed(): void {
    this.#edited();
    clearTimeout(this.#typing);
    this.#typing = window.setTimeout(
      guarded(() => this.play()),
      TYPING_PAUSE,
    );
  }

  async #slid(index: number, from: number, to: number): Promise<void> {
    // What was typed last may have changed which sliders there are.
    if (this.#typing !== undefined) return this.play();
    const firstText = this.editor.text;
    if (this.#sliding?.index !== index)
      this.#sliding = { index, firstValue: from, firstText, value: to, isHeld: false };
    this.editor.change(this.#engine.slide(index, to), this.#sliding.isHeld);
    this.#sliding.isHeld ||= this.editor.text !== firstText;
    this.#sliding.value = to;
    this.#edited();
    this.#sliders.showValues(slidersOf(this.#engine));
  }

  /** A key that a slider has added can mean more than its value, as a layer's `parallax` overrides its depth. */
  async #released(): Promise<void> {
    const sliding = this.#sliding;
    if (!sliding?.isHeld) return;
    sliding.isHeld = false;
    if (sliding.value !== sliding.firstValue || sliding.firstText === this.editor.text) return;
    this.editor.change(sliding.firstText, true);
    this.#edited();
    await this.play();
  }
}

function isUntouched({ text, original, files }: Project): boolean {
  return text === original && files.length === 0;
}
