// Notices web fonts that arrive late.

/** In milliseconds. */
const PERIOD = 250;

/**
 * Calls `onChange` with the families that have been added or have loaded, and returns a function that stops it.
 *
 * The fonts are polled, because Safari never fires `loadingdone`, and no browser fires it for a font that a script
 * loads first and adds afterwards.
 */
export function watchFonts(onChange: (families: string[]) => void): () => void {
  const wasLoaded = new WeakMap<FontFace, boolean>();
  const changedFamilies = () => {
    const families = new Set<string>();
    document.fonts.forEach((face) => {
      const isLoaded = face.status === "loaded";
      if (wasLoaded.get(face) !== isLoaded) families.add(face.family);
      wasLoaded.set(face, isLoaded);
    });
    return [...families];
  };
  changedFamilies();
  const timer = setInterval(() => onChange(changedFamilies()), PERIOD);
  return () => clearInterval(timer);
}
