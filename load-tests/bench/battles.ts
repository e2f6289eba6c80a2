import { writeFileSync } from 'node:fs';
import { barChart } from '../support/plot.js';
import { type Row, table } from '../support/text.js';
import { battleRate, interleaved, ratio } from './compare.js';
import { ENTRANTS, type Lab, SMALL, withSites } from './lab.js';

interface Options extends Lab {
  entrants: (keyof typeof ENTRANTS)[];
  players: number[];
  plot?: string;
}

const PLOTTED = [ENTRANTS.baseline.name, ENTRANTS.lean.name, ENTRANTS.mtcg.name];

/** Committed battles a second, of players who battle in a loop. Ratios are to the first entrant. */
export function battles(lab: Options): Promise<string> {
  const entrants = lab.entrants.map((key) => ENTRANTS[key]);
  return withSites(
    lab,
    entrants.map((entrant) => [entrant, SMALL]),
    async (sites) => {
      // Few players warm the code that runs once a batch, and many the rest.
      for (const site of sites) for (const players of [2, 64]) await battleRate(site, players, 3);
      const rows: Row[] = [['Server', 'Players', 'Battles a second', 'Ratio', 'p50 ms', 'p99 ms']];
      const series = sites.map(({ name }) => ({ name, values: [] as number[] }));
      for (const players of lab.players) {
        const medians = await interleaved(lab, sites, (site) => battleRate(site, players, lab.seconds));
        for (const [index, { rate, p50Ms, p99Ms }] of medians.entries()) {
          rows.push([sites[index].name, players, rate, ratio(rate, medians[0].rate), p50Ms, p99Ms]);
          series[index].values.push(rate);
        }
      }
      const chart = {
        title: 'Committed battles a second',
        across: 'players',
        labels: lab.players.map(String),
      };
      if (lab.plot)
        writeFileSync(
          lab.plot,
          barChart({ ...chart, series: series.filter(({ name }) => PLOTTED.includes(name)) }),
        );
      return table(rows);
    },
  );
}
