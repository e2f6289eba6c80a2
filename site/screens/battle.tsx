import { useEffect } from 'preact/hooks';
import { api, apiText, nullOn } from '../lib/api.js';
import { noteEnded } from '../lib/news.js';
import { noteTurn } from '../lib/seen-turns.js';
import type { Battle, Turn } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { gameTitle, when } from '../lib/words.js';
import { OutputBeside } from '../parts/bot.js';
import { LiveBattle } from '../parts/live-battle.js';
import { MatchOfBattle } from '../parts/match.js';
import { Heading, Loaded } from '../parts/page.js';
import { BattleResult, Course } from '../parts/past-battle.js';
import { PlayAgain } from '../parts/play-again.js';

type Shown = Turn | Battle;
const isOver = (shown: Shown): shown is Battle => 'PlayedAt' in shown;

export function BattleScreen({ id }: { id: string }) {
  const path = { id };
  const readRecord = () => api('GET /battles/{id}', { path, query: { format: 'json' } });
  const data = useData<Shown>(
    async ({ last, wait, signal }) => {
      const record = !last && (await readRecord().catch(nullOn('battle_running')));
      if (record) return record;
      const turn = await api('GET /battles/{id}/turn', {
        path,
        query: { after: (last as Turn | undefined)?.Number, wait },
        signal,
      });
      noteTurn(turn);
      return turn.Result ? readRecord() : turn;
    },
    [],
    { everyMs: 0, parks: true, isFixed: true, until: isOver },
  );
  return (
    <Loaded data={data} title="Battle">
      {(shown) =>
        isOver(shown) ? (
          <PastBattle battle={shown} />
        ) : (
          <>
            <LiveBattle turn={shown} />
            <MatchOfBattle id={id} />
          </>
        )
      }
    </Loaded>
  );
}

function PastBattle({ battle }: { battle: Battle }) {
  useEffect(() => noteEnded(battle.Id), []);
  const names = battle.Players.map(({ Username }) => Username);
  return (
    <>
      <Heading title={names.join(' vs ')} about={`${gameTitle(battle.Game)} · ${when(battle.PlayedAt)}`}>
        <PlayAgain battle={battle} />
      </Heading>
      <MatchOfBattle id={battle.Id} />
      <BattleResult battle={battle} />
      <Course
        battle={battle}
        aboutMove={(number) => <OutputBeside battle={battle} number={number} />}
        readLog={() => apiText('GET /battles/{id}', { path: { id: battle.Id }, query: { format: 'plain' } })}
      />
    </>
  );
}
