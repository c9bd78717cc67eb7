// The panels of sliders: the camera's, each layer's and each thing's.

import type { Slider } from "./engine.js";
import { onGestures } from "./gesture.js";
import type { Heads } from "./items.js";
import { create, find } from "./page.js";
import { rounded, Track } from "./track.js";

interface Control {
  row: HTMLElement;
  input: HTMLInputElement;
  readout: HTMLElement;
  track: Track;
  value: number;
}

export interface Listener {
  slid(index: number, from: number, to: number): void;
  released(): void;
}

const nameOf = ({ owner, label }: Slider) => (owner === null ? label : `${label} of ${owner}`);

export class Sliders {
  readonly #listener: Listener;
  #controls: Control[] = [];
  /** What the controls are for. While that stays the same, they are kept. */
  #names = "";
  /** By a slider's name, the values that it had when the project was opened. */
  #firstValues = new Map<string, number[]>();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Each list is the sliders of one version of a project. They can always go back to those values. */
  setFirstValues(...versions: Slider[][]): void {
    this.#firstValues.clear();
    for (const slider of versions.flat()) {
      this.#firstValues.set(nameOf(slider), [...(this.#firstValues.get(nameOf(slider)) ?? []), slider.value]);
    }
  }

  /** For a scene that has just been loaded. Its values get places on the tracks too. */
  load(sliders: Slider[], heads: Heads): void {
    const names = JSON.stringify(sliders.map(nameOf));
    if (names !== this.#names) this.#build(sliders);
    this.#names = names;
    this.#layOut(sliders, heads);
    this.#forEach(sliders, (control, slider) => {
      control.track = new Track(slider, [...(this.#firstValues.get(nameOf(slider)) ?? []), slider.value]);
      control.input.max = String(control.track.lastPosition);
    });
    this.showValues(sliders);
  }

  showValues(sliders: Slider[]): void {
    this.#forEach(sliders, (control, { value }) => {
      const { input, readout, track } = control;
      control.value = value;
      input.valueAsNumber = track.positionOf(value);
      readout.textContent = input.ariaValueText = value === Infinity ? "∞" : String(rounded(value));
    });
  }

  /** While the text has a mistake, a slider would write over it. */
  setEnabled(isEnabled: boolean): void {
    for (const { input } of this.#controls) input.disabled = !isEnabled;
    for (const head of document.querySelectorAll<HTMLElement>(".item-head")) head.inert = !isEnabled;
  }

  #forEach(sliders: Slider[], action: (control: Control, slider: Slider) => void): void {
    this.#controls.forEach((control, index) => sliders[index] && action(control, sliders[index]));
  }

  #build(sliders: Slider[]): void {
    this.#controls = sliders.map((slider, index) => {
      const input = create("input", { type: "range", ariaLabel: nameOf(slider) });
      const readout = create("span", { ariaHidden: "true" });
      const cell = create("div", { className: "slider" }, input, readout);
      const row = create("div", { className: "row" }, create("span", {}, slider.label), cell);
      const control = { row, input, readout, track: new Track(slider, []), value: slider.value };
      const moveTo = (position: number) => {
        const to = control.track.valueAt(position);
        if (to !== control.value) this.#listener.slid(index, control.value, to);
      };
      onGestures(input, cell, {
        point: (pixel, length) => moveTo(control.track.positionAt(pixel, length)),
        step: () => moveTo(input.valueAsNumber),
        end: () => this.#listener.released(),
      });
      return control;
    });
  }

  /** Puts each slider in its panel, under the head of its owner. The keyboard's focus stays on the same control. */
  #layOut(sliders: Slider[], heads: Heads): void {
    const panels = find(".panels", HTMLElement);
    const focused = panels.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const item = (head: HTMLElement) => create("div", { className: "item" }, head);
    const itemsOf = (panel: keyof Heads) => new Map([...heads[panel]].map(([name, head]) => [name, item(head)]));
    const items = { layer: itemsOf("layer"), thing: itemsOf("thing") };
    const camera = find("#camera-sliders", HTMLElement);
    camera.replaceChildren();
    this.#forEach(sliders, ({ row }, { panel, owner }) => {
      (panel === "camera" ? camera : items[panel].get(owner ?? ""))?.append(row);
    });
    for (const [panel, list] of Object.entries(items)) {
      find(`#${panel}-sliders`, HTMLElement).replaceChildren(...list.values());
    }
    const controls = focused ? [...panels.querySelectorAll<HTMLElement>("[aria-label]")] : [];
    controls.find((control) => control.ariaLabel === focused)?.focus({ preventScroll: true });
  }
}
