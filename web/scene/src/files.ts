// Starts the engine, and downloads a scene with the files that it names.

import { XzReadableStream } from "xz-decompress";
import start, { SceneFiles, ScenePlayer } from "../../generated/scene.js";
import wasm from "../../generated/scene_bg.wasm";

/** Gets the bytes of a file. */
export type Source = (url: URL) => Promise<Uint8Array>;

/** A key of the scene that names a file. These files are downloaded together, before the engine asks for them. */
const NAMED_FILE = /^[^#\n]*\b(?:image|lut|map)\s*=\s*(?:"([^"\\\n]+)"|'([^'\\\n]+)')/gm;
/** How a JPEG, GIF, BMP or WebP file starts. */
const OTHER_IMAGE = /^(\xff\xd8|GIF8|BM|RIFF....WEBP)/s;

let started: Promise<unknown> | undefined;

const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export async function fromServer(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: the server answered with the status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** A page on a disk may not fetch files, so `multiplane export` also writes them into a script. */
export async function fromScript(src: string): Promise<Source> {
  const script: HTMLScriptElement & { files?: Record<string, string> } = document.createElement("script");
  await new Promise((onload, fail) => {
    const onerror = () => fail(new Error(`${src} could not be loaded`));
    document.head.append(Object.assign(script, { src, onload, onerror }));
  }).finally(() => script.remove());
  const addressOf = (url: URL) => decodeURIComponent(url.href);
  const files = Object.entries(script.files ?? {});
  return (url) => {
    const found = files.find(([path]) => addressOf(new URL(path, script.src)) === addressOf(url));
    return found ? Promise.resolve(bytesOf(found[1])) : Promise.reject(new Error(`${src} does not hold ${url.href}`));
  };
}

/** The engine reads only PNG images, which keeps it small. The browser converts the other kinds. */
async function asPng(bytes: Uint8Array): Promise<Uint8Array> {
  if (!OTHER_IMAGE.test(String.fromCharCode(...bytes.subarray(0, 12)))) return bytes;
  const image = await createImageBitmap(new Blob([bytes as BlobPart]));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  image.close();
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

export async function loadScene(url: URL, source: Source): Promise<ScenePlayer> {
  const unpacked = () => new Response(new XzReadableStream(new Blob([bytesOf(wasm)]).stream())).arrayBuffer();
  started ??= start({ module_or_path: unpacked() });
  const downloads = new Map<string, Promise<Uint8Array>>();
  const download = (path: string) => {
    // A leading `./` keeps a path from being read as the address of another server.
    const bytes = downloads.get(path) ?? source(new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, url));
    downloads.set(path, bytes);
    return bytes;
  };
  const name = decodeURIComponent(url.pathname.split("/").at(-1) ?? "");
  const text = await source(url);
  const named = Array.from(new TextDecoder().decode(text).matchAll(NAMED_FILE), (match) => match[1] ?? match[2] ?? "");
  await Promise.all([started, Promise.allSettled(named.map(download))]);

  const files = new SceneFiles();
  try {
    const added = new Set<string>();
    const add = async (path: string) => {
      added.add(path);
      files.add(path, await asPng(await download(path)));
    };
    files.add(name, text);
    await Promise.allSettled(named.map(add));
    added.clear();
    // A map names further files, which are known only once the engine has asked for them.
    for (;;) {
      const [outcome] = await Promise.allSettled([Promise.resolve().then(() => new ScenePlayer(name, files))]);
      const missing = files.take_missing().filter((path) => !added.has(path));
      if (missing.length === 0 && outcome.status === "fulfilled") return outcome.value;
      if (outcome.status === "fulfilled") outcome.value.free();
      else if (missing.length === 0) throw outcome.reason;
      await Promise.allSettled(missing.map(add));
    }
  } finally {
    files.free();
  }
}
