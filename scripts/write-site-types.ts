// Writes the types of the site's client, from the OpenAPI file of this checkout.
import { writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { BUILT_IN_GAMES } from '../src/games/built-in.js';
import { packageFile } from '../src/lib/package-file.js';
import { openApi } from '../src/server/api/openapi.js';
import { ROUTES } from '../test/support/routes.js';

/** The site serves plugins' games too, so to it a game's name is any text. */
const withAnyGame = (key: string, value: unknown) =>
  key === 'enum' && String(value) === String(BUILT_IN_GAMES.names) ? undefined : value;

const description = JSON.stringify(openApi(ROUTES, BUILT_IN_GAMES), withAnyGame);
const types = await openapiTS(JSON.parse(description), { defaultNonNullable: false });
writeFileSync(packageFile('site/lib/openapi.d.ts'), astToString(types));
