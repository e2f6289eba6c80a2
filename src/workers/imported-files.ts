import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** Runs an import, and gives the files that it loaded besides those that this thread had already. */
export async function withImportedFiles<T>(load: () => Promise<T>): Promise<[T, string[]]> {
  const before = loadedFiles();
  const loaded = await load();
  return [loaded, [...loadedFiles()].filter((file) => !before.has(file))];
}

/** Node lists only CommonJS and JSON modules. A debugger is told of every script as it attaches. */
function loadedFiles(): Set<string> {
  const files = new Set(Object.keys(createRequire(import.meta.url).cache));
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => {
    if (url.startsWith('file:')) files.add(fileURLToPath(url));
  });
  session.post('Debugger.enable');
  session.disconnect();
  return files;
}
