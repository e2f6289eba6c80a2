import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Reply } from '../../api/route.js';
import { packageFile } from '../../lib/package-file.js';
import { Refusal } from '../../lib/refusal.js';

const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const ours = (name: string) => packageFile(`src/server/api/page/${name}`);
const swaggers = (name: string) => createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`);

const ASSETS = new Map([
  ['start.js', ours],
  ['page.css', ours],
  ['swagger-ui-bundle.js', swaggers],
  ['swagger-ui.css', swaggers],
]);

const files = new Map<string, Buffer>();

function read(path: string): Buffer {
  const bytes = files.get(path) ?? readFileSync(path);
  files.set(path, bytes);
  return bytes;
}

export function docsPage(): Reply {
  return new Reply('text/html; charset=utf-8', read(ours('index.html')), {
    'Content-Security-Policy': POLICY,
  });
}

export function docsAsset(name: string): Reply {
  const pathOf = ASSETS.get(name);
  if (!pathOf) throw new Refusal('unknown_route', 'The docs page has no such file.');
  const type = `text/${name.endsWith('.css') ? 'css' : 'javascript'}; charset=utf-8`;
  return new Reply(type, read(pathOf(name)), pathOf === swaggers ? { 'Cache-Control': 'max-age=3600' } : {});
}
