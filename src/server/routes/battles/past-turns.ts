import { z } from 'zod';
import { linkTo, pageParameters } from '../../../api/paging.js';
import { route, stopIfHungUp } from '../../../api/route.js';
import { seatOf } from '../../../battles/moves/situation.js';
import { awakeMs } from '../../../lib/awake-clock.js';
import { MAX_LIST_CHARACTERS, refuseEarlierTurns, turnSchema, turnsReply, turnText } from './turn.js';
import { watchedBattleOf } from './watching.js';

/** A slow game's page ends early, so that others get their turn at the replays. */
const PAGE_MS = 1_000;

export const pastTurnsRoute = route({
  method: 'GET',
  path: '/battles/{id}/turns',
  name: 'getPastTurns',
  summary: 'The Turns of a finished battle, from its start to its end, as your seat saw them',
  access: 'anyone',
  query: z.object(pageParameters(/^\d{1,4}$/)),
  answer: z.array(turnSchema),
  cost: () => 'replays',
  errors: ['no_moves', 'game_not_loaded', 'not_your_battle', 'battle_running'],
  async handle(call) {
    const { app, caller, query } = call;
    const end = await app.referee.read((await watchedBattleOf(call)).id);
    if (!end.ending) refuseEarlierTurns();
    const viewer = { player: caller?.id, format: 'json' } as const;
    const skipped = Number(query.cursor ?? 0);
    const texts: string[] = [];
    let characters = 0;
    let untilMs: number | undefined;
    await app.situations.finished.walk(end, skipped + 1, seatOf(end, caller?.id), async (situation) => {
      stopIfHungUp(call);
      untilMs ??= awakeMs() + PAGE_MS;
      const text = await turnText(app, situation, viewer);
      texts.push(text);
      characters += text.length;
      return texts.length < query.limit && characters < MAX_LIST_CHARACTERS && awakeMs() < untilMs;
    });
    const last = skipped + texts.length;
    return turnsReply(texts, 'json', last < end.position.number ? { Link: linkTo(call, last, 'next') } : {});
  },
});
