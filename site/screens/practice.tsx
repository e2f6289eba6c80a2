import { go, to } from '../lib/address.js';
import { useMe } from '../lib/session.js';
import type { Battle } from '../lib/types.js';
import { gameTitle } from '../lib/words.js';
import { Empty, Heading } from '../parts/page.js';
import { BattleResult, Course } from '../parts/past-battle.js';

const KEY = 'mtcg.practice';

/** The server does not store such a battle, so the tab keeps its last one for a reload. */
export function showPractice(battle: Battle): void {
  sessionStorage.setItem(KEY, JSON.stringify(battle));
  go('#/practice');
}

export function Practice() {
  const me = useMe();
  const battle: Battle | null = JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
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
        <a class="button primary" href={to(['play', battle.Game])}>
          Play again
        </a>
      </Heading>
      <BattleResult battle={battle} />
      <Course battle={battle} />
    </>
  );
}
