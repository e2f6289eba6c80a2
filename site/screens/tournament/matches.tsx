import { numberIn, setQuery, useQuery } from '../../lib/address.js';
import { apiFile, apiList } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import type { Match, Tournament } from '../../lib/types.js';
import { Form } from '../../parts/actions.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { Badge, Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { isLadder, matchHref, usePartOf } from '../../parts/tournament.js';

export function Matches({ tournament }: { tournament: Tournament }) {
  const me = useMe();
  const { player, round: asked } = useQuery();
  const rows = useRows();
  const hasRounds = !isLadder(tournament);
  const round = asked && hasRounds ? numberIn(asked, 1, tournament.Rounds ?? 1) : undefined;
  const matches = usePartOf(
    tournament,
    (path) => apiList('GET /tournaments/{id}/matches', rows, { path, query: { round, player } }),
    [rows, round, player],
  );

  const side =
    (seat: 0 | 1) =>
    ({ Players, Winner, Forfeited }: Match) => {
      const name = Players[seat];
      if (name === null) return <span class="muted">bye</span>;
      return (
        <>
          <bdi class={name === Winner ? 'winner' : undefined}>{name}</bdi>{' '}
          {Forfeited.includes(name) && <Badge>forfeited</Badge>}
        </>
      );
    };
  const score = (match: Match) =>
    match.Players[1] !== null && (
      <a class={match.Running ? 'score live' : 'score'} href={matchHref(tournament, match)}>
        {match.Running && 'Live '}
        {match.Wins.join(' : ')}
      </a>
    );

  return (
    <Panel>
      <div class="filters">
        <Form
          submit="Filter"
          look="plain"
          does={(fields) => setQuery({ round: fields.round, player: fields.player?.trim(), rows: undefined })}
        >
          {hasRounds && (
            <Field
              label="Round"
              name="round"
              type="number"
              min={1}
              max={tournament.Rounds ?? 1}
              start={round}
            />
          )}
          <Field label="Player" name="player" start={player} />
        </Form>
      </div>
      <Loaded data={matches}>
        {(list) =>
          list.items.length === 0 ? (
            <Empty>No such match has been played yet.</Empty>
          ) : (
            <>
              <Table
                label="Matches"
                rows={list.items}
                keyOf={(match) => match.Number}
                isMine={({ Players }) => me !== undefined && Players.includes(me)}
                columns={[
                  hasRounds && ['Round', ({ Round }) => Round, 'muted'],
                  ['Player', side(0), 'half right'],
                  ['Battles', score, 'centre'],
                  ['Against', side(1), 'half'],
                ]}
              />
              <div class="row">
                <More list={list} />
                <DownloadButtons
                  name={`${tournament.Id}-matches`}
                  read={(format) =>
                    apiFile('GET /tournaments/{id}/matches', {
                      path: { id: tournament.Id },
                      query: { round, player, format },
                    })
                  }
                />
              </div>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
