// Each bot meets each reference, on the ladder and again in the rounds. Call these with the tournament locked.
import type { Sql } from '../../db/backends/backend.js';
import { gameRulesOf } from '../host.js';
import { type BotSeat, botSeatOf } from '../queries/bot-battles.js';
import { type Reference, readChallengers, readReferences } from '../queries/references.js';
import { dropSideMatches, type NewSideMatch, type SideFilter } from '../queries/side-matches.js';
import type { Tournament } from '../queries/tournaments.js';
import { HEAD_START } from '../rules/next-battles.js';
import { referenceMatchNumber, sideRulesOf } from '../rules/references.js';
import { beginSideMatches } from './side-matches.js';

export function seatOfReference({ name, owner, stored }: Reference): BotSeat {
  return { ...botSeatOf(0, stored), reference: { name, owner } };
}

/** Begins the matches against references that the present stage lacks, for every bot or only for these players' bots. */
export async function meetReferences(
  sql: Sql,
  tournament: Tournament,
  players?: readonly number[],
): Promise<void> {
  const { rowId, stage, botClock, referenceBattles } = tournament;
  if (stage === 'entries' || tournament.references.length === 0 || players?.length === 0) return;
  const references = await readReferences(sql, tournament);
  const terms = {
    rules: gameRulesOf(tournament),
    botClock,
    matchRules: sideRulesOf(tournament, referenceBattles),
    headStart: stage === 'ladder' ? HEAD_START.placed : 0,
  };
  const matches = (await readChallengers(sql, tournament, players)).flatMap(
    ({ player, key, met, ...stored }) =>
      references.flatMap((reference, place): NewSideMatch[] => {
        const { name } = reference;
        const match =
          stage === 'ladder'
            ? { number: 0, dice: `${key} against ${name}` }
            : { number: referenceMatchNumber(Number(key), place) };
        const seats = [botSeatOf(player, stored), seatOfReference(reference)] as const;
        return met.includes(name)
          ? []
          : [{ player, purpose: stage, subject: name, setup: { ...terms, match, seats } }];
      }),
  );
  await beginSideMatches(sql, rowId, matches);
}

/** Drops the present stage's matches against references, or those of them that fit the filter. */
export async function dropReferenceMatches(
  sql: Sql,
  { rowId, stage, references }: Tournament,
  filter: Omit<SideFilter, 'purpose'> = {},
): Promise<void> {
  if (stage !== 'entries' && references.length > 0)
    await dropSideMatches(sql, rowId, { ...filter, purpose: stage });
}
