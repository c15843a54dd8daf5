/** Threads cannot load TypeScript, so they run the built file, also when the caller runs from source. */
export function builtFile(pathInDist: string): URL {
  return new URL(`../../dist/${pathInDist}`, import.meta.url);
}
