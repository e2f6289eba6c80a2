import { runSql } from '../../test/support/postgres.js';
import type { Event, Journal } from './journal.js';

/** A minute, less the time for which a slow statement can set an event's own time back from its turn. */
const LEAST_MS_BETWEEN_CHALLENGES = 50_000;
const FRIENDS = ['player-0', 'player-1'];

/** What the players have read must be what the ledger holds, and what the friends and organisers did, once each. */
export async function eventBreaches(url: string, { events, tournaments }: Journal): Promise<string[]> {
  const causes: { line: string }[] = await runSql(
    url,
    `select concat_ws(' ', payee.username, case kind when 'topup' then 'coins ' || l.coins else 'deal_taken' end, payer.username) as line
     from ledger l join players payee on payee.id = payee_id left join players payer on payer.id = payer_id
     where kind in ('topup', 'sale', 'swap')`,
  );
  const surplus = new Map<string, number>();
  const count = (line: string, change: number) => surplus.set(line, (surplus.get(line) ?? 0) + change);
  for (const { line } of causes) count(line, -1);
  count(`${FRIENDS[1]} invitation ${FRIENDS[0]}`, -1);
  count(`${FRIENDS[0]} friendship ${FRIENDS[1]}`, -1);
  for (const [id, { entrants, failures: found }] of tournaments) {
    // A start that is sent again can end a failure that the organiser never saw.
    const told = events
      .get(entrants[0])
      ?.filter(({ Tournament, Status }) => Tournament === id && Status === 'failed');
    const failures = Math.max(found, told?.length ?? 0);
    for (const player of entrants)
      for (const [status, times] of Object.entries({ running: failures + 1, failed: failures, finished: 1 }))
        count(`${player} tournament ${id} ${status}`, -times);
  }

  const breaches: string[] = [];
  for (const [player, read] of events) {
    if (read.some(({ Id }, index) => Id !== index + 1))
      breaches.push(`${player} read ids with a gap or a double`);
    if (!areChallengesSound(player, read)) breaches.push(`${player} read a challenge too many`);
    for (const { Kind, From, Amount, Tournament, Status } of read)
      if (Kind !== 'challenge') count(`${player} ${Kind} ${From ?? Amount ?? `${Tournament} ${Status}`}`, 1);
  }
  if (![...events.values()].flat().some(({ Kind }) => Kind === 'challenge'))
    breaches.push('no challenge was announced');
  for (const [line, more] of surplus) {
    if (more !== 0)
      breaches.push(`the event "${line}" was ${more > 0 ? 'read without its cause' : 'missed'}`);
  }
  return breaches;
}

function areChallengesSound(player: string, read: Event[]): boolean {
  const friend = FRIENDS[1 - FRIENDS.indexOf(player)];
  return read
    .filter(({ Kind }) => Kind === 'challenge')
    .every(
      ({ From, At }, index, all) =>
        From === friend &&
        (index === 0 || Date.parse(At) - Date.parse(all[index - 1].At) >= LEAST_MS_BETWEEN_CHALLENGES),
    );
}
