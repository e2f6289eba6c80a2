import { setQuery, useQuery } from '../lib/address.js';
import { api, apiFile, apiList } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import { useData } from '../lib/use-data.js';
import { DownloadButtons } from '../parts/export.js';
import { Check, Select } from '../parts/fields.js';
import { ratingOf } from '../parts/figures.js';
import { Empty, Heading, Loaded, More, Panel, PlayerLink, useRows } from '../parts/page.js';
import { GameSelect, useChosenGame } from '../parts/server.js';
import { Rank, Table } from '../parts/table.js';

const RENEW_MS = 10_000;
const NEIGHBOURS = 21;

export function Scoreboard() {
  const me = useMe();
  const [asked, rows, game] = [useQuery(), useRows(), useChosenGame()];
  const by = asked.by === 'rating' ? 'rating' : 'elo';
  const isAroundMe = Boolean(me && asked.around);
  const query = { game, by } as const;
  const data = useData(
    async () =>
      isAroundMe
        ? {
            items: await api('GET /scoreboard', { query: { ...query, around: 'me', limit: NEIGHBOURS } }),
            hasMore: false,
          }
        : apiList('GET /scoreboard', rows, { query }),
    [game, by, rows, isAroundMe],
    { everyMs: RENEW_MS },
  );
  return (
    <>
      <Heading title="Scoreboard" />
      <Panel>
        <div class="filters">
          <GameSelect />
          <Select
            label="Ranked by"
            start={by}
            options={[
              ['elo', 'Elo'],
              ['rating', 'Rating'],
            ]}
            onValue={(value) => setQuery({ by: value })}
          />
          {me && (
            <Check
              label="Around me"
              start={isAroundMe}
              onValue={(isOn) => setQuery({ around: isOn ? 'me' : undefined })}
            />
          )}
        </div>
        <Loaded data={data}>
          {(list) =>
            list.items.length === 0 ? (
              <Empty>Nobody has played this game yet.</Empty>
            ) : (
              <>
                <Table
                  label="Scoreboard"
                  rows={list.items}
                  keyOf={({ Username }) => Username}
                  isMine={({ Username }) => Username === me}
                  columns={[
                    ['Rank', (row) => <Rank rank={row.Rank} hasMedal={row.Games > 0} />],
                    [
                      'Player',
                      ({ Username, Name }) => (
                        <>
                          <PlayerLink name={Username} game={game} />{' '}
                          {Name !== Username && <bdi class="muted">{Name}</bdi>}
                        </>
                      ),
                      'wide',
                    ],
                    ['Elo', ({ Elo }) => Elo, by === 'elo' ? 'number key' : 'number minor'],
                    ['Rating', ratingOf, by === 'elo' ? 'number minor' : 'number key'],
                    ['Won', ({ Wins }) => Wins, 'number'],
                    ['Drawn', ({ Draws }) => Draws, 'number minor'],
                    ['Lost', ({ Losses }) => Losses, 'number minor'],
                  ]}
                />
                <div class="row">
                  <More list={list} />
                  <DownloadButtons
                    name={`${game}-scoreboard`}
                    read={(format) => apiFile('GET /scoreboard', { query: { ...query, format } })}
                  />
                </div>
              </>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
