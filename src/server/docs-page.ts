import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Refusal } from '../lib/refusal.js';
import { Reply } from './route.js';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mtcg API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<main id="docs"></main>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
`;

// A successful login fills in the token, so that the next call just works.
const START = `const ui = SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#docs',
  validatorUrl: null,
  tryItOutEnabled: true,
  responseInterceptor(response) {
    if (response.ok && response.url.endsWith('/sessions') && typeof response.body === 'string') {
      ui.preauthorizeApiKey('token', response.body);
    }
    return response;
  },
});
`;

const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
const SCRIPT_TYPE = 'text/javascript; charset=utf-8';
const SWAGGER_TYPES = new Map([
  ['swagger-ui.css', 'text/css; charset=utf-8'],
  ['swagger-ui-bundle.js', SCRIPT_TYPE],
]);

const loaded = new Map([['start.js', new Reply(SCRIPT_TYPE, START)]]);

export function docsPage(): Reply {
  return new Reply('text/html; charset=utf-8', PAGE, { 'Content-Security-Policy': POLICY });
}

export function docsAsset(name: string): Reply {
  const type = SWAGGER_TYPES.get(name);
  if (type && !loaded.has(name)) {
    const bytes = readFileSync(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`));
    loaded.set(name, new Reply(type, bytes, { 'Cache-Control': 'max-age=3600' }));
  }
  const asset = loaded.get(name);
  if (!asset) throw new Refusal('unknown_route', 'The docs page has no such file.');
  return asset;
}
