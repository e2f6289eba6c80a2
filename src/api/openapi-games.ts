import type { GameInfo } from '../games/game.js';
import type { GameList } from '../games/game-list.js';

const SCHEMAS = '#/components/schemas';

/** The loaded games as Markdown. A plugin's words stay text. */
export function gameList({ served: games }: GameList): string {
  const plain = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
  const lines = games.map(({ name, description, entrySchema }) => {
    const entry = entrySchema ? ` Its entry is \`${schemaNameOf(name)}\`, under Schemas.` : '';
    return `- \`${name}\`: ${plain(description)}${entry}`;
  });
  return `This server's games:\n\n${lines.join('\n')}`;
}

/** A schema for each game's entry, and `Entry`, which is any of them. */
export function entrySchemas({ served: games }: GameList): Record<string, object> {
  const own = games.flatMap(({ name, entrySchema }) =>
    entrySchema ? [[schemaNameOf(name), entrySchema] as const] : [],
  );
  const description = 'For a game that takes one. `GET /games` has its schema.';
  const anyOf = own.map(([name]) => ({ $ref: `${SCHEMAS}/${name}` }));
  return {
    Entry: anyOf.length > 0 ? { description, anyOf } : { description },
    ...Object.fromEntries(own.map(([name, schema]) => [name, movedTo(`${SCHEMAS}/${name}`, schema)])),
  };
}

/** For each game whose schema shows an entry, a body with that entry and the keys of `rest`. */
export function entryExamples<Rest>({ served: games }: GameList, rest: (game: GameInfo) => Rest) {
  const shown = games.filter((game) => exampleEntry(game) !== undefined);
  return Object.fromEntries(
    shown.map((game) => [`An entry for ${game.name}`, { ...rest(game), Entry: exampleEntry(game) }]),
  );
}

export function exampleEntry({ entrySchema = {} }: Pick<GameInfo, 'entrySchema'>): unknown {
  const { examples, enum: values, default: usual } = entrySchema as Record<string, unknown[] | undefined>;
  return examples?.[0] ?? usual ?? values?.[0];
}

function schemaNameOf(game: string): string {
  return `Entry_${game}`;
}

/** A schema's references to its own parts start from the root of the file that holds it. */
function movedTo(place: string, schema: object): object {
  const text = JSON.stringify({ ...schema, $id: undefined, $schema: undefined });
  return JSON.parse(text.replace(/(?<="\$ref":")#(?=["/])/g, place));
}
