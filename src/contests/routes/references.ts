import { ID_PATTERN } from '../../api/input/fields.js';
import { tournamentOf } from '../../api/lookups.js';
import { Reply, route } from '../../api/route.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { LANGUAGE_NAMES, languageOfFile } from '../../sandbox/languages.js';
import { refuseWrongKind } from '../entries/joining.js';
import { addReference, removeReference } from '../entries/references.js';
import { COMPUTER_RIVAL } from '../entries/tries.js';
import { refuseUnlessOpen } from '../running/stages.js';
import { changeAsAdmin } from './manage.js';
import { tournamentSchema } from './shape.js';
import { ENTRY_ERRORS, entryQuery, FILE_ROUTE, withSentBot } from './uploads.js';

const REFERENCE_ROUTE = {
  path: '/tournaments/{id}/references/{file}',
  access: 'admin',
  answer: tournamentSchema,
  lookAt: 'GET /tournaments/{id}',
} as const;

const withoutEnding = (file: string) => file.replace(/\.\w+$/, '');

export const referenceRoutes = [
  route({
    ...FILE_ROUTE,
    ...REFERENCE_ROUTE,
    name: 'putReference',
    summary: "Add a bot of your own that every entry is to meet, under its file's name without the ending",
    query: entryQuery,
    errors: [...ENTRY_ERRORS, 'invalid_bot', 'tournament_full'],
    check: (call) => tournamentOf(call),
    async handle(call) {
      const { caller, param, subParam } = call;
      const [language, name] = [languageOfFile(subParam), withoutEnding(subParam)];
      if (!ID_PATTERN.test(name) || name.toLowerCase() === COMPUTER_RIVAL)
        throw new Refusal(
          'invalid_bot',
          `A reference cannot be called ${excerpt(name)}. Its name has 1 to 64 of A-Z, a-z, 0-9, _ and -, and is not ${COMPUTER_RIVAL}.`,
        );
      const tournament = await tournamentOf(call);
      refuseUnlessOpen(tournament);
      // The choice of languages binds only the players.
      refuseWrongKind({ ...tournament, languages: [...LANGUAGE_NAMES] }, language);
      return withSentBot(call, { tournament, language }, async (stored) => {
        const reference = { name, owner: caller.id, stored };
        return Reply.json(
          await changeAsAdmin(call, 'given a reference', (sql) => addReference(sql, param, reference)),
        );
      });
    },
  }),
  route({
    ...REFERENCE_ROUTE,
    method: 'DELETE',
    name: 'deleteReference',
    summary: 'Remove a reference, with its results. The ending of the file may be left out',
    errors: ['tournament_closed', 'unknown_reference'],
    check: (call) => tournamentOf(call),
    handle: (call) =>
      changeAsAdmin(call, 'rid of a reference', (sql) =>
        removeReference(sql, call.param, withoutEnding(call.subParam), call.caller.id),
      ),
  }),
];
