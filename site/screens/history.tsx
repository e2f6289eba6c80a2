import { to } from '../lib/address.js';
import { api, apiList, type List } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import type { BattleSummary } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { when } from '../lib/words.js';
import { EloPlot } from '../parts/elo-plot.js';
import { StatFigures } from '../parts/figures.js';
import { Empty, Heading, Loaded, More, Panel, PlayerLink, useRows } from '../parts/page.js';
import { EloChange } from '../parts/result.js';
import { GameSelect, useChosenGame } from '../parts/server.js';
import { Table } from '../parts/table.js';

export function History() {
  const me = useMe();
  const [game, rows] = [useChosenGame(), useRows()];
  const query = { game };
  const data = useData(
    () =>
      Promise.all([
        api('GET /stats', { query }),
        apiList('GET /battles', rows, { query }) as Promise<List<BattleSummary>>,
      ]),
    [game, rows],
  );

  const seatOf = ({ Players }: BattleSummary) => (Players[0].Username === me ? 0 : 1);
  const own = (battle: BattleSummary) => battle.Players[seatOf(battle)];
  const rival = (battle: BattleSummary) => battle.Players[seatOf(battle) === 0 ? 1 : 0].Username;
  function outcome({ Id, Winner, Reason }: BattleSummary) {
    const word = Reason === 'void' ? 'Void' : Winner === null ? 'Drawn' : Winner === me ? 'Won' : 'Lost';
    return (
      <a class={`score ${word.toLowerCase()}`} href={to(['battles', Id])}>
        {word}
      </a>
    );
  }

  return (
    <>
      <Heading title="Your history">
        <GameSelect />
      </Heading>
      <Loaded data={data}>
        {([stats, list]) => {
          const rated = list.items
            .filter(({ Rated }) => Rated !== false)
            .map(own)
            .toReversed();
          return (
            <>
              <Panel>
                <StatFigures stats={stats} />
                {rated[0] && (
                  <EloPlot elos={[rated[0].EloBefore, ...rated.map(({ EloAfter }) => EloAfter)]} />
                )}
              </Panel>
              {list.items.length === 0 ? (
                <Empty>
                  You have no battles in this game yet. <a href={to(['play', game])}>Play one</a>
                </Empty>
              ) : (
                <Panel>
                  <Table
                    label="Battles"
                    rows={list.items}
                    keyOf={({ Id }) => Id}
                    columns={[
                      ['Result', outcome],
                      ['Against', (battle) => <PlayerLink name={rival(battle)} game={game} />, 'wide'],
                      ['Played', ({ PlayedAt }) => when(PlayedAt), 'muted minor'],
                      [
                        'Elo',
                        (battle) =>
                          battle.Rated === false ? (
                            <span class="muted">not rated</span>
                          ) : (
                            <EloChange player={own(battle)} />
                          ),
                        'number',
                      ],
                    ]}
                  />
                  <More list={list} />
                </Panel>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
