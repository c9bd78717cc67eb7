// The scene's text.

import { isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";
import type { Message, Report } from "./engine.js";

const fromPage = Annotation.define<true>();

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "#948dc8", fontStyle: "italic" },
  { tag: tags.string, color: "#ffd495" },
  { tag: tags.number, color: "#ff9a52" },
  { tag: tags.atom, color: "#f08fc0", fontWeight: "600" },
  { tag: tags.propertyName, color: "#a9e2ff" },
]);

const theme = EditorView.theme(
  {
    ".cm-scroller": {
      fontFamily: "ui-monospace, Menlo, Consolas, monospace",
      lineHeight: "1.55",
      scrollbarWidth: "thin",
    },
    ".cm-gutters": { background: "var(--panel)", color: "#8a84bd", border: "0" },
    ".cm-selectionBackground": { background: "#4a3f9a !important" },
  },
  { dark: true },
);

export class Editor {
  readonly #view: EditorView;
  readonly #onTyped: () => void;

  constructor(parent: HTMLElement, onTyped: () => void) {
    this.#view = new EditorView({ parent });
    this.#onTyped = onTyped;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  get canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  get canRedo(): boolean {
    return redoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  /** Starts another file, with no history to undo. */
  open(text: string): void {
    const listener = EditorView.updateListener.of(({ transactions }) => {
      if (transactions.some((change) => change.docChanged && !change.annotation(fromPage))) this.#onTyped();
    });
    const label = EditorView.contentAttributes.of({ "aria-label": "The scene file" });
    // On a phone, an undo by the button would otherwise scroll the page away from the sliders.
    const scrolling = EditorView.scrollHandler.of((view, { from }) => !view.hasFocus && (this.#scrollTo(from), true));
    const language = [StreamLanguage.define(toml), syntaxHighlighting(colors)];
    const extensions = [minimalSetup, lineNumbers(), EditorView.lineWrapping, language, theme, label];
    this.#view.setState(EditorState.create({ doc: text, extensions: [extensions, listener, scrolling] }));
  }

  /**
   * Replaces only the part that differs, and selects it, so that one sees which key a slider sets. The change is an
   * undo step of its own, unless it `continues` the last.
   */
  change(text: string, continues = false): void {
    const old = this.text;
    if (text === old) return;
    const shortest = Math.min(old.length, text.length);
    let [from, kept] = [0, 0];
    while (from < shortest && old[from] === text[from]) from++;
    while (kept < shortest - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    // The history joins the changes of an input method's composition, however far apart in place and time they are.
    const step = continues ? { userEvent: "input.type.compose" } : { annotations: isolateHistory.of("before") };
    this.#view.dispatch({ changes, annotations: fromPage.of(true) }, step);

    const line = this.#view.state.doc.lineAt(text.length - kept);
    this.#view.dispatch({ selection: { anchor: line.from, head: line.to } });
    this.#scrollTo(line.from);
  }

  /** Scrolls only the editor, where the usual way would move the whole page on a phone. */
  #scrollTo(position: number): void {
    const { scrollDOM } = this.#view;
    const top = this.#view.lineBlockAt(position).top - scrollDOM.scrollTop;
    if (top < 0 || top > scrollDOM.clientHeight - 40) scrollDOM.scrollTop += top - scrollDOM.clientHeight / 2;
  }

  mark({ error, warnings }: Report): void {
    const { state } = this.#view;
    const marks = (messages: Message[], severity: Diagnostic["severity"]) =>
      messages.flatMap(({ line, text }) => {
        if (line === null) return [];
        const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
        return [{ from, to, severity, message: text }];
      });
    this.#view.dispatch(
      setDiagnostics(state, [...marks(error ? [error] : [], "error"), ...marks(warnings, "warning")]),
    );
  }
}
