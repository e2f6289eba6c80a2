const tally = { passed: 0, failed: 0 };

/** Runs `work`, and prints how it went. Gives its result, or `undefined` if it threw. */
export async function check<T>(what: string, work: () => T): Promise<Awaited<T> | undefined> {
  try {
    const result = await work();
    tally.passed++;
    console.log(`  ok    ${what}`);
    return result;
  } catch (error) {
    tally.failed++;
    console.log(`  FAIL  ${what}: ${error}`);
  }
}

/** Prints the line that `.ci/run` counts, and sets the exit code. */
export function reportTally(name: string): void {
  console.log(`\n${name}: ${tally.passed} passed, ${tally.failed} failed`);
  process.exitCode = tally.failed > 0 ? 1 : 0;
}
