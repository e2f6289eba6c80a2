// Bundles site/ into dist/site/. It is plain JavaScript, since an install runs it.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/site';

const { metafile, outputFiles } = await build({
  entryPoints: ['site/main.tsx', 'site/icon.svg'],
  loader: { '.svg': 'copy' },
  outdir: OUT,
  // A name changes with its content, so a browser may keep the file for good.
  entryNames: '[name]-[hash]',
  chunkNames: '[name]-[hash]',
  bundle: true,
  // What is imported on demand, which is the editor, becomes a file of its own.
  splitting: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox124', 'safari17.5'],
  metafile: true,
  write: false,
});

/** The licences of the packages in a file. Those of one author often have the same text. */
function licencesIn(name) {
  const folders = Object.keys(metafile.outputs[`${OUT}/${name}`].inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const packages = new Map();
  for (const folder of new Set(folders)) {
    const text = readFileSync(`${folder}/LICENSE`, 'utf8');
    packages.set(text, [...(packages.get(text) ?? []), folder.replace(/^.*node_modules\//, '')]);
  }
  return [...packages].map(([text, names]) => `/*! Contains ${names.join(', ')}.\n${text}*/\n`).join('');
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });

let page = readFileSync('site/index.html', 'utf8');
for (const { path, text } of outputFiles) {
  const name = basename(path);
  writeFileSync(`${OUT}/${name}`, licencesIn(name) + text);
  page = page.replace(`/site/${name.replace(/-\w+/, '')}`, `/site/${name}`);
}
writeFileSync(`${OUT}/index.html`, page);
