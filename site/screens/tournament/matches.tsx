import { numberIn, setQuery, useQuery } from '../../lib/address.js';
import { apiFile, apiList } from '../../lib/api.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field, Select } from '../../parts/fields.js';
import { MatchList } from '../../parts/match-list.js';
import { Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import {
  hasPastLadder,
  isLadder,
  type OfTournament,
  readStandings,
  stageOf,
  useChosenStage,
  usePartOf,
} from '../../parts/tournament.js';
import { isNamed } from './table.js';

const MOST_SUGGESTED = 12;

export function Matches({ tournament: whole }: OfTournament) {
  const tournament = useChosenStage(whole);
  const query = useQuery();
  const rounds = isLadder(tournament) ? 0 : (tournament.Rounds ?? 0);
  const round = query.round && rounds > 0 ? numberIn(query.round, 1, rounds) : undefined;
  const part = query.player?.trim();
  return (
    <Panel>
      <div class="filters">
        <StageSelect tournament={whole} />
        {rounds > 0 && (
          <Field
            label="Round"
            type="number"
            min={1}
            max={rounds}
            start={round}
            onValue={(value) => setQuery({ round: value, rows: undefined })}
          />
        )}
        <Field
          label="Find a player"
          type="search"
          start={query.player}
          onValue={(player) => setQuery({ player, rows: undefined })}
        />
      </div>
      {part ? (
        <MatchesOfSomeone tournament={tournament} round={round} part={part} />
      ) : (
        <MatchesOf tournament={tournament} round={round} />
      )}
    </Panel>
  );
}

/** Chooses between a final and its ladder, where there are both. */
export function StageSelect({ tournament }: OfTournament) {
  const { stage } = useQuery();
  if (!hasPastLadder(tournament)) return null;
  return (
    <Select
      label="Stage"
      start={stage ?? ''}
      options={[
        ['', 'Final'],
        ['ladder', 'Ladder'],
      ]}
      onValue={(chosen) => setQuery({ stage: chosen, rows: undefined })}
    />
  );
}

interface MatchesProps extends OfTournament {
  round?: number;
}

/** The server takes only a whole username, so the table tells whom a part of one means. */
function MatchesOfSomeone({ tournament, round, part }: MatchesProps & { part: string }) {
  return (
    <Loaded data={usePartOf(tournament, () => readStandings(tournament))}>
      {({ items }) => {
        const names = items.filter((row) => isNamed(row, part)).map(({ Username }) => Username);
        const player =
          names.length === 1 ? names[0] : names.find((name) => name.toLowerCase() === part.toLowerCase());
        if (player) return <MatchesOf tournament={tournament} round={round} player={player} />;
        if (names.length === 0) return <Empty>Nobody has such a name.</Empty>;
        return (
          <p class="row">
            Whose matches?
            {names.slice(0, MOST_SUGGESTED).map((name) => (
              <button key={name} type="button" onClick={() => setQuery({ player: name })}>
                <bdi>{name}</bdi>
              </button>
            ))}
            {names.length > MOST_SUGGESTED && `Type more to find the other ${names.length - MOST_SUGGESTED}.`}
          </p>
        );
      }}
    </Loaded>
  );
}

export function MatchesOf({ tournament, round, player }: MatchesProps & { player?: string }) {
  const rows = useRows();
  const query = { round, player, stage: stageOf(tournament) };
  const matches = usePartOf(
    tournament,
    (path) => apiList('GET /tournaments/{id}/matches', rows, { path, query }),
    [rows, round, player],
  );
  return (
    <Loaded data={matches}>
      {(list) =>
        list.items.length === 0 ? (
          <Empty>No such match has been played yet.</Empty>
        ) : (
          <>
            <MatchList tournament={tournament} matches={list.items} />
            <div class="row">
              <More list={list} />
              <DownloadButtons
                name={`${tournament.Id}-matches`}
                read={(format) =>
                  apiFile('GET /tournaments/{id}/matches', {
                    path: { id: tournament.Id },
                    query: { ...query, format },
                  })
                }
              />
            </div>
          </>
        )
      }
    </Loaded>
  );
}
