// The organiser adds and removes references. Each function is called in a transaction.
import type { Sql } from '../../db/backends/backend.js';
import { dropUnusedBots } from '../../db/queries/bots.js';
import { lockPlayers } from '../../db/queries/players.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { deleteReference, putReference, type Reference } from '../queries/references.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { limitPassedBy } from '../rules/limits.js';
import { MAX_REFERENCES } from '../rules/references.js';
import { dropReferenceMatches, meetReferences } from '../running/reference-matches.js';
import { locked, refuseUnlessOpen } from '../running/stages.js';
import { keepBot } from './submissions.js';

/** Finds a reference in any letter case, and gives its name as the tournament spells it. */
export function referenceNamed({ references }: Tournament, name: string): string | undefined {
  return references.find((known) => known.toLowerCase() === name.toLowerCase());
}

/** The reference replaces any of the same name, whose matches are then played anew. */
export async function addReference(sql: Sql, id: string, given: Reference): Promise<Tournament> {
  await lockPlayers(sql, given.owner);
  const before = await locked(sql, id);
  refuseUnlessOpen(before);
  const name = referenceNamed(before, given.name) ?? given.name;
  const after = { ...before, references: [...new Set([...before.references, name])] };
  const limit =
    after.references.length > MAX_REFERENCES
      ? `${MAX_REFERENCES} references`
      : limitPassedBy(after.players, after);
  if (limit)
    throw new Refusal('tournament_full', `With ${name}, tournament ${after.id} would have over ${limit}.`);
  await keepBot(sql, given.owner, given.stored);
  await putReference(sql, after.rowId, { ...given, name });
  await dropReferenceMatches(sql, after, { subjects: [name] });
  await meetReferences(sql, after);
  await dropUnusedBots(sql, given.owner);
  return saveTournament(sql, after);
}

export async function removeReference(
  sql: Sql,
  id: string,
  given: string,
  owner: number,
): Promise<Tournament> {
  await lockPlayers(sql, owner);
  const before = await locked(sql, id);
  refuseUnlessOpen(before);
  const name = referenceNamed(before, given);
  if (!name)
    throw new Refusal('unknown_reference', `Tournament ${before.id} has no reference ${excerpt(given)}.`);
  await dropReferenceMatches(sql, before, { subjects: [name] });
  await deleteReference(sql, before.rowId, name);
  await dropUnusedBots(sql, owner);
  return saveTournament(sql, { ...before, references: before.references.filter((other) => other !== name) });
}
