import { useLayoutEffect, useRef } from 'preact/hooks';
import { numberIn, setQuery, useQuery } from '../../lib/address.js';
import { useMe } from '../../lib/session.js';
import type { Answer, Game } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { REASONS } from '../../lib/words.js';
import { OutputBeside, Printed } from '../../parts/bot.js';
import { type Option, Select } from '../../parts/fields.js';
import type { Parent } from '../../parts/page.js';
import { Course } from '../../parts/past-battle.js';
import { isLadder, type OfTournament, readStandings, takesEntries } from '../../parts/tournament.js';

export type Tried = Answer<'PUT /tournaments/{id}/try/{file}'>[number];

/** Gives its form `against`. Its children are drawn only if there is a rival. */
export function RivalSelect({
  tournament,
  game,
  hasBot,
  children,
}: OfTournament & Parent & { game: Game; hasBot: boolean }) {
  const me = useMe() ?? '';
  const mayMeetPlayers = isLadder(tournament) && takesEntries(tournament);
  const table = useData(
    async () => (mayMeetPlayers ? readStandings(tournament) : null),
    [mayMeetPlayers, tournament.Players, tournament.Pending > 0],
  ).value;
  const options: Option[] = [
    ...(game.Computer ? [['computer', 'The computer'] as const] : []),
    ...tournament.References.map((name): Option => [name, `Reference ${name}`]),
    ...(hasBot ? [[me, 'Your bot that counts'] as const] : []),
    ...(table?.items ?? [])
      .filter(({ Username }) => Username !== me)
      .map(({ Username, Rank }): Option => [Username, `${Username}, rank ${Rank}`]),
  ];
  if (options.length === 0)
    return <p class="muted">Once you have sent a bot, you can try others against it.</p>;
  return (
    <>
      <Select label="Try it against" name="against" options={options} />
      {children}
    </>
  );
}

function outcomeOf({ Seat, Players, Winner, Reason }: Tried): string {
  const result = Winner === null ? 'drawn' : Winner === Players[Seat].Username ? 'won' : 'lost';
  return `${result} ${REASONS[Reason ?? 'rules']}`.trim();
}

/** The two battles of a try. It opens at one in which the bot has failed, if there is one. */
export function TriedBattles({ battles }: { battles: readonly Tried[] }) {
  const section = useRef<HTMLElement>(null);
  const failed = battles.findIndex(({ Fault }) => Fault !== null);
  const chosen = numberIn(useQuery().battle, 1, battles.length, failed + 1 || 1);
  const battle = battles[chosen - 1] as Tried;
  // After a fault, the marked line matters more.
  useLayoutEffect(() => {
    if (failed === -1) section.current?.scrollIntoView({ block: 'start' });
  }, [battles]);
  return (
    <section ref={section} class="stack" aria-label="Your try">
      <div class="heading">
        <h2>
          Your try against <bdi>{battle.Players[battle.Seat === 0 ? 1 : 0].Username}</bdi>
        </h2>
        <div class="row">
          {battles.map((each, index) => (
            <button
              key={each.Id}
              type="button"
              aria-pressed={each === battle}
              onClick={() => setQuery({ battle: index + 1, step: undefined })}
            >
              Battle {index + 1}: {outcomeOf(each)}
            </button>
          ))}
        </div>
      </div>
      <Course
        key={battle.Id}
        battle={battle}
        aboutMove={(number) => <OutputBeside battle={battle} number={number} />}
      />
      {battle.Output && (
        <details>
          <summary>All that your bot printed in this battle</summary>
          <Printed text={battle.Output} />
        </details>
      )}
    </section>
  );
}
