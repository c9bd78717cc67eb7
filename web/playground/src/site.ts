// What is served beside the page: the wasm, and the demos' art.

/** `bundle.ts` fills these in: each demo's scene by its name, and the paths of the files that the demos can name. */
declare const BUNDLED_DEMOS: { scenes: Record<string, string>; files: string[] };

const { scenes, files } = BUNDLED_DEMOS;
export const DEMOS = new Map(Object.entries(scenes));

const fetched = new Map<string, Promise<Uint8Array>>();

export async function fetchFromSite(path: string): Promise<Response> {
  const response = await fetch(new URL(path, import.meta.url)).catch((cause: unknown) => {
    throw new Error("the server cannot be reached", { cause });
  });
  if (!response.ok) throw new Error(`the server answered with the status ${response.status}`);
  return response;
}

export function demoFilesNamedIn(text: string): string[] {
  const withSlashes = text.replaceAll(/\\+/g, "/");
  return files.filter((path) => withSlashes.includes(path));
}

/** Each file is downloaded once. One that failed is tried again at the next call. */
export function fetchDemoFile(path: string): Promise<Uint8Array> {
  const download = async () => new Uint8Array(await (await fetchFromSite(`demos/${path}`)).arrayBuffer());
  const bytes = fetched.get(path) ?? download();
  fetched.set(path, bytes);
  bytes.catch(() => fetched.delete(path));
  return bytes;
}
