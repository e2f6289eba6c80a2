import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import Negotiator from 'negotiator';
import { Reply } from '../../api/route.js';
import { packageFile } from '../../lib/package-file.js';
import { Refusal } from '../../lib/refusal.js';
import type { Request } from '../http/message.js';

/** With trusted types and no policy to make one, no text can become markup, whatever the site's code does. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const PAGE = 'index.html';
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
/** No real client names this many encodings, and each one costs a parse. */
const MAX_CODINGS = 16;

let files: Map<string, { plain: Buffer; gzipped: Buffer }> | undefined;

/** Reads every file at once, so that the page and the files that it names are of one build. */
function readFiles() {
  return new Map(
    readdirSync(packageFile('dist/site')).map((name) => {
      const plain = readFileSync(packageFile(`dist/site/${name}`));
      return [name, { plain, gzipped: gzipSync(plain) }];
    }),
  );
}

function fileReply(request: Request, name: string, headers: Record<string, string>): Reply {
  files ??= readFiles();
  const file = files.get(name);
  if (!file) refuseFile();
  const codings = request.headers.get('accept-encoding')?.split(',', MAX_CODINGS).join();
  const type = `${TYPES[extname(name)]}; charset=utf-8`;
  return new Negotiator({ headers: { 'accept-encoding': codings } }).encoding(['gzip'])
    ? new Reply(type, file.gzipped, { ...headers, 'Content-Encoding': 'gzip' })
    : new Reply(type, file.plain, headers);
}

function refuseFile(): never {
  throw new Refusal('unknown_route', 'The site has no such file.');
}

export function sitePage(request: Request): Reply {
  return fileReply(request, PAGE, {
    'Content-Security-Policy': POLICY,
    'Cache-Control': 'no-cache',
    Vary: 'Accept, Accept-Encoding',
  });
}

/** The build puts a hash of its content into each file's name. */
export function siteFile(request: Request, name: string): Reply {
  if (name === PAGE) refuseFile();
  return fileReply(request, name, {
    'Cache-Control': 'max-age=31536000, immutable',
    Vary: 'Accept-Encoding',
  });
}
