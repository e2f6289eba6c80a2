import { fileURLToPath } from 'node:url';

/** The path of a file in this package, whether the caller runs from `src` or from `dist`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
}
