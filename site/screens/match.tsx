import { numberIn, to, useQuery } from '../lib/address.js';
import { api, apiText } from '../lib/api.js';
import type { Battle, Match, Tournament } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { counted } from '../lib/words.js';
import { Empty, Heading, type Link, Loaded, Tabs } from '../parts/page.js';
import { Course } from '../parts/past-battle.js';
import { REASONS, Result } from '../parts/result.js';
import { hasCards } from '../parts/rounds.js';
import { matchHref } from '../parts/tournament.js';

const RUNNING_MS = 2_000;

async function readMatch(id: string, number: string) {
  const [tournament, [match]] = await Promise.all([
    api('GET /tournaments/{id}', { path: { id } }),
    api('GET /tournaments/{id}/matches', {
      path: { id },
      query: { cursor: String(numberIn(number, 1, 1e7) - 1), limit: 1 },
    }),
  ]);
  if (String(match?.Number) !== number) throw new Error(`${tournament.Name} has no match ${number}.`);
  return { tournament, match: match as Match };
}

export function MatchScreen({ id, number }: { id: string; number: string }) {
  const data = useData(() => readMatch(id, number), [], {
    everyMs: RUNNING_MS,
    until: ({ match }) => !match.Running,
  });
  return (
    <Loaded data={data} title="Match">
      {({ tournament, match }) => {
        const names = match.Players.map((name) => name ?? '(bye)');
        return (
          <>
            <Heading
              title={names.join(' vs ')}
              about={
                <>
                  <a href={to(['tournaments', id, 'matches'])}>{tournament.Name}</a> · match {number}
                </>
              }
            />
            {match.Running ? (
              <Empty>
                This match stands at {match.Wins.join(' : ')}.{' '}
                <a href={matchHref(tournament, match)}>Watch it live</a>
              </Empty>
            ) : (
              <>
                <Result
                  game={tournament.Game}
                  names={names}
                  winner={match.Winner}
                  verdict={match.Forfeited.length === 2 ? 'Both forfeited' : undefined}
                  how={
                    match.Forfeited.length === 1
                      ? 'by forfeit'
                      : match.Draws > 0
                        ? `with ${match.Draws} drawn`
                        : ''
                  }
                  notes={match.Wins.map((wins) => `${counted(wins, 'battle')} won`)}
                />
                <Battles tournament={tournament} number={number} />
              </>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Battles({ tournament: { Id: id }, number }: { tournament: Tournament; number: string }) {
  const path = { id, number };
  const data = useData(() =>
    api('GET /tournaments/{id}/matches/{number}', { path, query: { format: 'json' } }),
  );
  const asked = useQuery().battle;
  const hrefOf = (battle: number) => to(['tournaments', id, 'matches', number], { battle });
  const labelOf = ({ Winner, Reason }: Battle) =>
    Winner === null ? 'Draw' : `${Winner} won ${REASONS[Reason ?? 'rules']}`;
  return (
    <Loaded data={data}>
      {(battles) => {
        const chosen = numberIn(asked, 1, battles.length);
        const battle = battles[chosen - 1];
        if (!battle) return <Empty>It had no battles.</Empty>;
        return (
          <>
            {/* A log tells the whole match. */}
            {battles.length > 1 && (battle.Moves || hasCards(battle.Game)) && (
              <Tabs
                label="Battles"
                current={hrefOf(chosen)}
                links={battles.map(
                  (each, index): Link => [`${index + 1}. ${labelOf(each)}`, hrefOf(index + 1)],
                )}
              />
            )}
            <Course
              key={chosen}
              battle={battle}
              readLog={() =>
                apiText('GET /tournaments/{id}/matches/{number}', { path, query: { format: 'plain' } })
              }
            />
          </>
        );
      }}
    </Loaded>
  );
}
