// The demos' buttons, and the list in which projects are opened, renamed and deleted.

import { guarded, onClick } from "./messages.js";
import { ask, create, find } from "./page.js";
import { demoId, isDemo, newDemo, newKey, type Project } from "./project.js";
import { DEMOS } from "./site.js";
import { keep, listProjects, load, remove } from "./storage.js";
import type { Workbench } from "./workbench.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Library {
  readonly #workbench: Workbench;
  readonly #dialog = find("#projects", HTMLDialogElement);

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    const button = (name: string) => create("button", { onclick: guarded(() => this.open(demoId(name))) }, name);
    find("#demos", HTMLElement).replaceChildren(...Array.from(DEMOS.keys(), button));
    onClick("#show-projects", () => {
      this.#showList();
      this.#dialog.showModal();
    });
    onClick("#close-projects", () => this.#dialog.close());
    workbench.addEventListener("change", () => this.#showOpenProject());
    // Another tab has changed the projects. A name that is being typed is left alone.
    addEventListener("storage", () => this.#dialog.open && !this.#dialog.querySelector("input") && this.#showList());
  }

  /** An id that is no longer there gives the first demo. */
  async open(id: string | undefined): Promise<void> {
    const names = [...DEMOS.keys()];
    const projects = listProjects();
    const demo = names.find((name) => demoId(name) === id) ?? names[0] ?? "";
    const stored = projects.find((project) => project.id === id) ?? projects.find(({ id }) => id === demoId(demo));
    await this.#workbench.open(stored ? await load(stored) : newDemo(demo));
  }

  #showOpenProject(): void {
    const { id, name } = this.#workbench.project;
    for (const button of find("#demos", HTMLElement).children) {
      button.ariaPressed = String(demoId(button.textContent) === id);
    }
    find("#project-name", HTMLElement).textContent = name;
    document.title = `${name} · Multiplane playground`;
  }

  #isOpen({ id, revision }: Project): boolean {
    return id === this.#workbench.project.id && revision === this.#workbench.project.revision;
  }

  #showList(): void {
    find("#project-list", HTMLElement).replaceChildren(...listProjects().map((project) => this.#row(project)));
  }

  #row(project: Project): HTMLElement {
    const { name, files, video, changed } = project;
    const count = files.length + (video ? 1 : 0);
    const details = [WHEN.format(changed), ...(count > 0 ? [count > 1 ? `${count} files` : "1 file"] : [])];
    const open = async () => {
      this.#dialog.close();
      if (!this.#isOpen(project)) await this.#workbench.open(await load(project));
    };
    const label = create(
      "button",
      { className: "project", ariaLabel: `Open ${name}`, ariaCurrent: String(this.#isOpen(project)) },
      create("b", {}, name),
      create("small", {}, details.join(" · ")),
    );
    label.onclick = guarded(open);
    const action = (verb: string, run: () => unknown) =>
      create("button", { ariaLabel: `${verb} ${name}`, onclick: guarded(run) }, verb);
    const rename = action("Rename", () => this.#askForName(project, label));
    return create(
      "li",
      {},
      label,
      rename,
      action("Delete", () => this.#delete(project)),
    );
  }

  #askForName(project: Project, label: HTMLElement): void {
    const input = create("input", { value: project.name, maxLength: 80, ariaLabel: "Name", required: true });
    const form = create("form", {}, input, create("button", { className: "main" }, "OK"));
    form.onsubmit = guarded((event) => {
      event.preventDefault();
      return this.#rename(project, input.value.trim() || project.name);
    });
    label.parentElement?.replaceChildren(form);
    input.select();
  }

  /** A demo that is renamed becomes a project like any other, and the demo's button gives the demo afresh. */
  async #rename(listed: Project, name: string): Promise<void> {
    const isOpen = this.#isOpen(listed);
    const project = isOpen ? this.#workbench.project : listed;
    if (name !== project.name) {
      Object.assign(project, { name, id: isDemo(project) ? newKey() : project.id });
      await (isOpen ? this.#workbench.store() : keep(project));
    }
    this.#showList();
  }

  async #delete(project: Project): Promise<void> {
    const what = isDemo(project) ? `your edits to "${project.name}"` : `"${project.name}"`;
    if (!(await ask(`Delete ${what} from this browser? That cannot be undone.`, "Delete"))) return;
    const isOpen = this.#isOpen(project);
    await remove(project);
    this.#showList();
    if (isOpen) await this.open(project.id);
  }
}
