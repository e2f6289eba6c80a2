import { BRIEF_LIFE_FLAGS, MTCG } from '../support/processes.js';

/**
 * For the manual's examples. `curl` goes to `$ADDRESS`, and reports a refusal even from a pipe or the
 * background. `npx mtcg` is this checkout's.
 */
export const SHELL_PRELUDE = `curl() {
  command curl --silent --show-error --fail --noproxy '*' "\${@/localhost:10001/$ADDRESS}" || echo "curl $*" >&2
}
npx() { [[ $1 == mtcg ]] && '${process.execPath}' ${BRIEF_LIFE_FLAGS.join(' ')} '${MTCG}' "\${@:2}"; }`;
