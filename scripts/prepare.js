// npm runs this after an install in the checkout, and before it packs. It is plain JavaScript, since
// with --omit=dev there is no compiler: then the build that is already there must do.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const COMPILER = 'node_modules/typescript/bin/tsc';

if (existsSync(COMPILER)) {
  process.exitCode = spawnSync(process.execPath, [COMPILER], { stdio: 'inherit' }).status ?? 1;
  if (process.exitCode === 0) await Promise.all([import('./build-sandbox.js'), import('./build-site.js')]);
} else if (!existsSync('dist/cli/main.js')) {
  console.error(
    'mtcg is not built, and the compiler is a development package. Run npm ci --include=dev first.',
  );
  process.exitCode = 1;
}
