import { escapeMarkup, figure } from './text.js';

const COLOURS = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#000000',
  '#8c6d31',
  '#7f7f7f',
  '#6a3d9a',
  '#b2182b',
];
const WIDTH = 760;
const HEIGHT = 300;
const AREA = { left: 64, right: 540, top: 40, bottom: 252 };
const GRID_LINES = 4;
const MOST_LABELS = 10;

export interface Chart {
  title: string;
  /** What the horizontal axis shows. */
  across: string;
  labels: readonly string[];
  series: readonly { name: string; values: readonly number[] }[];
}

type Scale = (value: number) => number;

export function lineChart(chart: Chart): string {
  return frame(chart, (values, index, x, y) => {
    const points = values.map((value, step) => `${x(step)},${y(value)}`);
    const dots =
      values.length > 60
        ? []
        : values.map((value, step) => `<circle cx="${x(step)}" cy="${y(value)}" r="2.5"/>`);
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${colour(index)}" stroke-width="2"/>${dots.join('')}`;
  });
}

export function barChart(chart: Chart): string {
  const width = (AREA.right - AREA.left) / chart.labels.length / (chart.series.length + 0.6);
  return frame(chart, (values, index, x, y) =>
    values
      .map((value, step) => {
        const left = Math.round(x(step) + (index - chart.series.length / 2) * width);
        const bar = `<rect x="${left}" y="${y(value)}" width="${Math.round(width - 2)}" height="${AREA.bottom - y(value)}"/>`;
        return (
          bar + text(left + width / 2, y(value) - 4, figure(value), 'text-anchor="middle" font-size="10"')
        );
      })
      .join(''),
  );
}

/** Axes from zero, a grid and a legend, around what `draw` makes of each series. */
function frame(
  { title, across, labels, series }: Chart,
  draw: (values: readonly number[], index: number, x: Scale, y: Scale) => string,
): string {
  const step = roundStep(Math.max(Number.MIN_VALUE, ...series.flatMap(({ values }) => values)) / GRID_LINES);
  const x: Scale = (index) =>
    Math.round(AREA.left + ((index + 0.5) / labels.length) * (AREA.right - AREA.left));
  const y: Scale = (value) =>
    Math.round(AREA.bottom - (value / (step * GRID_LINES)) * (AREA.bottom - AREA.top));
  const grid = Array.from({ length: GRID_LINES + 1 }, (_, line) => {
    const at = y(line * step);
    return `<path d="M${AREA.left} ${at}H${AREA.right}" stroke="#ddd"/>${text(AREA.left - 8, at + 4, figure(line * step), 'text-anchor="end"')}`;
  });
  const every = Math.ceil(labels.length / MOST_LABELS);
  const ticks = labels.map((label, index) =>
    index % every === 0 ? text(x(index), AREA.bottom + 18, label, 'text-anchor="middle"') : '',
  );
  const plots = series.map(({ name, values }, index) => {
    const top = AREA.top + index * 19;
    const key = `<rect x="${AREA.right + 16}" y="${top}" width="12" height="12"/>${text(AREA.right + 34, top + 10, name)}`;
    return `<g fill="${colour(index)}">${draw(values, index, x, y)}${key}</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="sans-serif" font-size="12">
<title>${escapeMarkup(title)}</title><rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>
${text(AREA.left, 20, title, 'font-size="14" font-weight="bold"')}
${text((AREA.left + AREA.right) / 2, HEIGHT - 10, across, 'text-anchor="middle"')}
${[...grid, ticks.join(''), ...plots].join('\n')}
</svg>
`;
}

function text(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${Math.round(x)}" y="${y}" fill="#222" ${attributes}>${escapeMarkup(content)}</text>`;
}

function colour(index: number): string {
  return COLOURS[index % COLOURS.length];
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 1.5, 2, 2.5, 3, 4, 5, 7.5].find((factor) => factor * power >= least) ?? 10);
}
