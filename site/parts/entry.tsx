import { api } from '../lib/api.js';
import { parseJson } from '../lib/problems.js';
import { remember, remembered } from '../lib/session.js';
import type { Game } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { useDraft } from '../lib/use-draft.js';
import { CARD_GAME } from '../lib/words.js';
import type { Fields } from './actions.js';
import { CardRow, cardOptions } from './card.js';
import { choicesIn, EntryChoices, optionsOf } from './entry-choices.js';
import { CodeBox, Select } from './fields.js';
import { Empty, Loaded } from './page.js';

/** The server takes 4 KiB, counted without the spaces that a file may have. */
const MAX_FILE_KIB = 60;

interface EntryProps {
  game: Game;
  label?: string;
  sent?: unknown;
  /** The id of the tournament that it is for. What is typed there and not sent is kept as a draft. */
  place?: string;
}

/** The fields for what a player brings to a game: nothing, a deck and its booster, or a plugin's entry. */
export function EntryFields({ game, label = 'Your entry', sent, place }: EntryProps) {
  const [draft, setDraft] = useDraft<{ text: string; over: string | undefined }>(`entry.${place}`);
  const sentText = JSON.stringify(sent ?? undefined);
  if (game.Name === CARD_GAME) return <DeckFields />;
  if (!game.Entry) return null;
  const { enum: values, examples, default: usual } = game.Entry as Record<string, unknown[] | undefined>;
  const start =
    // A draft holds only until another entry has been sent.
    (draft?.over === sentText ? draft?.text : undefined) ??
    sentText ??
    remembered(`entry.${game.Name}`) ??
    JSON.stringify(examples?.[0] ?? usual);
  const keepDraft = (text: string) => place && setDraft({ text, over: sentText });
  const choices = choicesIn(game.Entry);
  if (values)
    return (
      <Select label={label} name="entry" start={start} options={optionsOf(values)} onValue={keepDraft} />
    );
  if (choices) return <EntryChoices label={label} choices={choices} start={start} onValue={keepDraft} />;
  return (
    <>
      <div onInput={({ target }) => target instanceof HTMLTextAreaElement && keepDraft(target.value)}>
        <CodeBox label={label} name="entry" hint="As JSON." start={start} rows={3} maxKib={MAX_FILE_KIB} />
      </div>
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
