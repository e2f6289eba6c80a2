import { useEffect } from 'preact/hooks';
import { numberIn, setQuery, to, useQuery } from '../lib/address.js';
import { api, apiText } from '../lib/api.js';
import type { Match } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { counted } from '../lib/words.js';
import { BattleTabs, hasScore, isLive, MatchPlace, matchHref, readMatch, verdictOf } from '../parts/match.js';
import { Empty, Heading, Loaded } from '../parts/page.js';
import { Course } from '../parts/past-battle.js';
import { Result } from '../parts/result.js';
import { asLadder, isLadder, type OfTournament, stageOf } from '../parts/tournament.js';

const RUNNING_MS = 2_000;
/** So much of a battle's seed tells it from any other that its match may have had. */
const DICE_LENGTH = 8;

async function read(id: string, number: number, stage: string | undefined) {
  const whole = await api('GET /tournaments/{id}', { path: { id } });
  const tournament = stage === 'ladder' && whole.Ladder ? asLadder(whole) : whole;
  const match = await readMatch(tournament, number);
  if (!match) throw new Error(`${tournament.Name} has no such match. One of its players may have left.`);
  // Stored battles have a screen of their own, which shows their match too.
  return { tournament, match, href: match.BattleIds.length > 0 && matchHref(tournament, match) };
}

export function MatchScreen({ id, number }: { id: string; number: string }) {
  const { stage } = useQuery();
  const data = useData(() => read(id, numberIn(number, 1, 1e7), stage), [stage], {
    everyMs: RUNNING_MS,
    until: ({ tournament, match }) => !isLive(tournament, match),
  });
  const href = data.value?.href;
  useEffect(() => {
    if (href) location.replace(href);
  }, [href]);
  return (
    <Loaded data={href ? {} : data} title="Match">
      {({ tournament, match }) => (
        <>
          <Heading
            title={match.Players.map((name) => name ?? '(bye)').join(' vs ')}
            about={<MatchPlace tournament={tournament} match={match} />}
          />
          {match.Running ? (
            <Empty>No battle of this match has been played yet.</Empty>
          ) : hasScore(match) ? (
            <Battles tournament={tournament} match={match} />
          ) : (
            <MatchResult tournament={tournament} match={match} />
          )}
        </>
      )}
    </Loaded>
  );
}

function MatchResult({ tournament, match }: OfTournament & { match: Match }) {
  return (
    <Result
      game={tournament.Game}
      names={match.Players.map((name) => name ?? '(bye)')}
      winner={match.Winner}
      {...verdictOf(match)}
      notes={hasScore(match) ? match.Wins.map((wins) => `${counted(wins, 'battle')} won`) : []}
    />
  );
}

/** In a game that plays itself. A ladder replaces such battles with their entries, so the address notes their dice. */
function Battles({ tournament, match }: OfTournament & { match: Match }) {
  const [path, stage] = [{ id: tournament.Id, number: String(match.Number) }, stageOf(tournament)];
  const data = useData(() =>
    api('GET /tournaments/{id}/matches/{number}', { path, query: { stage, format: 'json' } }),
  );
  const { battle: asked, dice: linked } = useQuery();
  const dice = isLadder(tournament) ? data.value?.[0]?.Seed.slice(0, DICE_LENGTH) : undefined;
  useEffect(() => {
    if (dice && !linked) setQuery({ stage, dice });
  }, [dice, linked]);
  const hrefOf = (index: number) =>
    to(['tournaments', path.id, 'matches', path.number], { stage, dice, battle: index + 1 });
  if (dice && linked && linked !== dice)
    return (
      <Empty>
        The battle that this link was made for is gone, since an entry has changed.{' '}
        <a href={hrefOf(0)}>See the match that has taken its place</a>
      </Empty>
    );
  return (
    <>
      <MatchResult tournament={tournament} match={match} />
      <Loaded data={data}>
        {(battles) => {
          const chosen = numberIn(asked, 1, battles.length) - 1;
          const battle = battles[chosen];
          const endings = battles.map(({ Winner }) => ({ Winner, Reason: 'rules' as const }));
          const readLog = () =>
            apiText('GET /tournaments/{id}/matches/{number}', { path, query: { stage, format: 'plain' } });
          return (
            <>
              {battles.length > 1 && <BattleTabs battles={endings} current={chosen} hrefOf={hrefOf} />}
              {battle && <Course key={chosen} battle={battle} readLog={readLog} />}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
