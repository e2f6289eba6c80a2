// Bundles site/ into dist/site/. It is plain JavaScript, since an install runs it.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/site';

rmSync(OUT, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['site/main.tsx', 'site/icon.svg'],
  loader: { '.svg': 'copy' },
  outdir: OUT,
  // A name changes with its content, so a browser may keep the file for good.
  entryNames: '[name]-[hash]',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox124', 'safari17.5'],
  banner: { js: `/*! Contains Preact.\n${readFileSync('node_modules/preact/LICENSE', 'utf8')}*/` },
  metafile: true,
});

let page = readFileSync('site/index.html', 'utf8');
for (const name of Object.keys(metafile.outputs).map((path) => basename(path)))
  page = page.replace(`/site/${name.replace(/-\w+/, '')}`, `/site/${name}`);
writeFileSync(`${OUT}/index.html`, page);
