import { api } from '../lib/api.js';
import { parseJson } from '../lib/problems.js';
import { remember, remembered } from '../lib/session.js';
import type { Game } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { CARD_GAME, plainly } from '../lib/words.js';
import type { Fields } from './actions.js';
import { CardRow, cardOptions } from './card.js';
import { CodeBox, Select } from './fields.js';
import { Empty, Loaded } from './page.js';

/** The server takes 4 KiB, counted without the spaces that a file may have. */
const MAX_FILE_KIB = 60;

/** The fields for what a player brings to a game: nothing, a deck and its booster, or a plugin's entry. */
export function EntryFields({ game, sent }: { game: Game; sent?: unknown }) {
  if (game.Name === CARD_GAME) return <DeckFields />;
  if (!game.Entry) return null;
  const { enum: choices, examples, default: usual } = game.Entry as Record<string, unknown[] | undefined>;
  const start =
    JSON.stringify(sent ?? undefined) ??
    remembered(`entry.${game.Name}`) ??
    JSON.stringify(examples?.[0] ?? usual);
  if (choices)
    return (
      <Select
        label="Your entry"
        name="entry"
        start={start}
        options={choices.map((choice) => [JSON.stringify(choice), plainly(choice)])}
      />
    );
  return (
    <>
      <CodeBox label="Your entry" name="entry" hint="As JSON." start={start} rows={3} maxKib={MAX_FILE_KIB} />
      <details>
        <summary>The entry's schema</summary>
        <pre>{JSON.stringify(game.Entry, null, 2)}</pre>
      </details>
    </>
  );
}

function DeckFields() {
  return (
    <Loaded data={useData(() => api('GET /deck'))}>
      {(deck) =>
        deck.length === 0 ? (
          <Empty>
            You need a deck. <a href="#/shop">Buy a package</a>, and <a href="#/cards">choose four cards</a>.
          </Empty>
        ) : (
          <>
            <CardRow cards={deck} />
            <Select
              label="Booster"
              name="boost"
              start={remembered('boost')}
              options={[['', 'None'], ...cardOptions(deck)]}
              hint="That card deals double the first time it is drawn."
            />
          </>
        )
      }
    </Loaded>
  );
}

/** What those fields hold. It is kept for the next time. */
export function entryIn({ entry, boost }: Fields, game: Game): { Entry?: unknown; boost?: string } {
  if (game.Name === CARD_GAME) remember('boost', boost ?? '');
  if (entry === undefined) return { boost };
  const Entry = parseJson(entry, 'entry');
  remember(`entry.${game.Name}`, entry);
  return { Entry };
}
