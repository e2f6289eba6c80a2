// Sums up vitest's JSON report. A skipped test is a failure here: CI has all that any test needs.
import { readFileSync } from 'node:fs';

const { testResults } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const tests = testResults.flatMap((file) => file.assertionResults);
const others = tests.filter(({ status }) => status !== 'passed');
for (const { status, fullName } of others) console.log(`${status}: ${fullName}`);
console.log(`tests: ${tests.length - others.length} passed, ${others.length} failed`);
process.exitCode = others.length > 0 || tests.length === 0 ? 1 : 0;
