import { go } from '../lib/address.js';
import { useMe } from '../lib/session.js';
import type { Battle } from '../lib/types.js';
import { gameTitle } from '../lib/words.js';
import { Empty, Heading } from '../parts/page.js';
import { BattleResult, Course } from '../parts/past-battle.js';
import { PlayAgain } from '../parts/play-again.js';

/** The server does not store such a battle, so the tab's history keeps it, for a reload and for Back. */
export function showPractice(battle: Battle): void {
  go('#/practice');
  history.replaceState({ battle }, '');
}

export function Practice() {
  const me = useMe();
  const battle: Battle | undefined = history.state?.battle;
  const names = battle?.Players.map(({ Username }) => Username) ?? [];
  if (!battle || !names.includes(me as string))
    return (
      <>
        <Heading title="Practice" />
        <Empty>
          You have not practised in this tab. <a href="#/">Choose a game</a>
        </Empty>
      </>
    );
  return (
    <>
      <Heading title={names.join(' vs ')} about={`${gameTitle(battle.Game)} · practice, which is not stored`}>
        <PlayAgain battle={battle} />
      </Heading>
      <BattleResult battle={battle} />
      <Course battle={battle} />
    </>
  );
}
