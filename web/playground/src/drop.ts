// Gets the user's files, whether they are dropped or picked.

import { unzipSync } from "fflate";
import { guarded, onClick, textOf } from "./messages.js";
import { find } from "./page.js";
import { newFile, type OwnFile } from "./project.js";

const MOST_FILES = 5000;

/** In bytes, for all the files but videos. */
const LARGEST_DROP = 256 << 20;

interface Dropped {
  /** It starts with the name of the folder that was dropped, if one was. */
  path: string;
  file: File;
}

export interface Drop {
  files: OwnFile[];
  /** The first video. It stays on the disk, and any others are left out. */
  video?: File | undefined;
  /** The name of the archive that the files came from. */
  archive?: string | undefined;
}

export function onFiles(open: (drop: Promise<Drop>) => Promise<void>): void {
  for (const name of ["files", "folder"]) {
    const input = find(`#${name}`, HTMLInputElement);
    onClick(`#open-${name}`, () => input.click());
    const picked = () => {
      const files = Array.from(input.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
      // Otherwise picking the same files again is no change.
      input.value = "";
      return files.length > 0 && open(read(files));
    };
    input.addEventListener("change", guarded(picked));
  }

  // These capture, since the editor would take a dropped file for text to insert.
  const onDrag = (name: "dragover" | "dragleave" | "drop", action?: (items: DataTransferItem[]) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", name === "dragover");
      action?.([...event.dataTransfer.items]);
    };
    addEventListener(name, listener, { capture: true });
  };
  onDrag("dragover");
  onDrag("dragleave");
  onDrag(
    "drop",
    guarded((items) => open(filesOf(items).then(read))),
  );
}

const isVisible = (path: string) => !/(^|\/)(\.|__MACOSX)/.test(path);

async function read(dropped: Dropped[]): Promise<Drop> {
  const isVideo = ({ file }: Dropped) => /^video\/(?!mp2t)/.test(file.type) || /\.(mkv|webm|mp4|mov)$/i.test(file.name);
  const visible = dropped.filter(({ path }) => isVisible(path));
  const others = visible.filter((each) => !isVideo(each));
  checkSize(others.map(({ file }) => file.size));
  const readOne = async ({ path, file }: Dropped) => newFile(path, new Uint8Array(await file.arrayBuffer()));
  const files = await Promise.all(others.map(readOne));
  // An archive is opened when it comes alone, as one from Save does. Inside a folder it is a stray file.
  const [only] = visible.length === 1 ? files : [];
  if (only?.bytes && /\.zip$/i.test(only.path)) return { files: unzip(only.path, only.bytes), archive: only.path };
  return { files, video: visible.find(isVideo)?.file };
}

function unzip(path: string, archive: Uint8Array): OwnFile[] {
  const isWanted = ({ name }: { name: string }) => isVisible(name) && !name.endsWith("/");
  try {
    const sizes: number[] = [];
    unzipSync(archive, { filter: (entry) => (isWanted(entry) && sizes.push(entry.originalSize), false) });
    checkSize(sizes);
    return Object.entries(unzipSync(archive, { filter: isWanted })).map(([name, bytes]) => newFile(name, bytes));
  } catch (cause) {
    throw new Error(`${path} cannot be unpacked: ${textOf(cause)}`, { cause });
  }
}

function checkSize(sizes: number[]): void {
  if (sizes.length > MOST_FILES) throw tooMany();
  if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_DROP) {
    throw new Error(`Those files are larger than ${LARGEST_DROP >> 20} MiB in all.`);
  }
}

async function filesOf(items: DataTransferItem[]): Promise<Dropped[]> {
  // The items can be read only until the first wait.
  const sources = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: Dropped[] = [];
  for (const source of sources) {
    if (source instanceof File) found.push({ path: source.name, file: source });
    else if (source) await walk(source, found);
  }
  return found;
}

async function walk(entry: FileSystemEntry, found: Dropped[]): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (found.length > MOST_FILES) throw tooMany();
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await readSome(); some.length > 0; some = await readSome()) {
    for (const inner of some) await walk(inner, found);
  }
}

function tooMany(): Error {
  return new Error(`That is more than ${MOST_FILES} files. Open only those of one scene.`);
}
