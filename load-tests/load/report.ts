import { lineChart } from '../support/plot.js';
import { PERCENTILES } from '../support/recorder.js';
import { cellText, escapeMarkup, figure, type Row, table } from '../support/text.js';
import type { ScenarioResult } from './scenarios.js';

export interface LoadReport {
  startedAt: string;
  target: string;
  scenarios: ScenarioResult[];
}

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 800px; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 0; border-top: 1px solid #ddd; padding-top: 1rem }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #eee }
th:first-child, td:first-child { text-align: left }
.passed { color: #06632d } .failed { color: #b2182b; font-weight: bold }`;

function rowsOf({ operations }: ScenarioResult): Row[] {
  return [
    ['Request', 'Answers', 'A second', 'p50 ms', 'p99 ms'],
    ...operations.map(({ operation, answers, perSecond, p50Ms, p99Ms }) => [
      operation,
      answers,
      perSecond,
      p50Ms,
      p99Ms,
    ]),
  ];
}

function headline({ description, seconds, battlesPerSecond }: ScenarioResult): string {
  const rate = battlesPerSecond > 0 ? ` ${figure(battlesPerSecond)} battles a second.` : '';
  return `For ${figure(seconds)} s, ${description}.${rate}`;
}

export function hasErrors({ errors }: ScenarioResult): boolean {
  return Object.keys(errors).length > 0;
}

function verdict(result: ScenarioResult): string[] {
  if (!hasErrors(result))
    return ['0 errors: every answer was valid, and the stats equal the battles answered.'];
  return Object.entries(result.errors).map(([fault, count]) => `${figure(count)} x ${fault}`);
}

export function asText(result: ScenarioResult): string {
  return `\n${result.scenario}: ${headline(result)}\n${table(rowsOf(result))}\n${verdict(result).join('\n')}`;
}

/** One page that needs no script, font or file beside it. */
export function asHtml({ startedAt, target, scenarios }: LoadReport): string {
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>mtcg load test</title><style>${STYLE}</style>
<h1>mtcg load test</h1>
<p>Against ${escapeMarkup(target)}, started ${startedAt}.</p>
${scenarios.map(section).join('\n')}
`;
}

function section(result: ScenarioResult): string {
  const { operations } = result;
  const rows = rowsOf(result).map((row, index) => {
    const tag = index === 0 ? 'th' : 'td';
    return `<tr>${row.map((cell) => `<${tag}>${escapeMarkup(cellText(cell))}</${tag}>`).join('')}</tr>`;
  });
  const rates = lineChart({
    title: 'Answers in each second',
    across: 'second',
    labels: (operations[0]?.bySecond ?? []).map((_, second) => String(second + 1)),
    series: operations.map(({ operation, bySecond }) => ({ name: operation, values: bySecond })),
  });
  const latencies = lineChart({
    title: 'Time to the answer, in ms',
    across: 'percentile',
    labels: PERCENTILES.map((percentile) => `p${percentile}`),
    series: operations.map(({ operation, latenciesMs }) => ({ name: operation, values: latenciesMs })),
  });
  return `<h2>${escapeMarkup(result.scenario)}</h2><p>${escapeMarkup(headline(result))}</p>
<p class="${hasErrors(result) ? 'failed' : 'passed'}">${verdict(result).map(escapeMarkup).join('<br>')}</p>
<table>${rows.join('')}</table>${operations.length > 0 ? rates + latencies : ''}`;
}
