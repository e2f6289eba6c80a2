import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { LANGUAGES, type Language } from '../../lib/languages.js';
import type { Game } from '../../lib/types.js';
import { counted } from '../../lib/words.js';
import { Ask, type Fields, Form } from '../../parts/actions.js';
import { BotFileField, botFileIn } from '../../parts/bot.js';
import { EntryFields, entryIn } from '../../parts/entry.js';
import { Empty, Panel } from '../../parts/page.js';
import { useGame } from '../../parts/server.js';
import { Table } from '../../parts/table.js';
import type { OfTournament } from '../../parts/tournament.js';

/** A tournament's choice of languages binds only its players. */
const ALL_LANGUAGES = Object.keys(LANGUAGES) as Language[];

export function References({ tournament }: OfTournament) {
  const { Id: id, References: names, ReferenceBattles } = tournament;
  const game = useGame(tournament.Game);
  const removal = (name: string) => (
    <Ask
      label="Remove"
      title={`Remove the reference ${name}?`}
      look="danger"
      will="Its file and all results against it are deleted. This cannot be undone."
      does={() => api('DELETE /tournaments/{id}/references/{file}', { path: { id, file: name } })}
      done={`The reference ${name} is removed.`}
    />
  );
  return (
    <div class="halves">
      <Panel title="References">
        <p class="muted">
          A reference is a bot of your own, such as a pass mark. Every entry plays{' '}
          {counted(ReferenceBattles ?? 0, 'battle')} against each, and the grades show the share that it won.
          Those battles change no rank. Players can try their bots against a reference, but cannot read it.
        </p>
        {names.length === 0 ? (
          <Empty>There are none yet.</Empty>
        ) : (
          <Table
            label="References"
            rows={names}
            keyOf={(name) => name}
            columns={[
              ['Name', (name) => name, 'wide'],
              ['Actions', removal, 'actions'],
            ]}
          />
        )}
      </Panel>
      {game && <NewReference tournament={tournament} game={game} />}
    </div>
  );
}

function NewReference({ tournament: { Id: id, References: names }, game }: OfTournament & { game: Game }) {
  const [chosen, setChosen] = useState<string>();
  const replaced = names.find(
    (name) => name.toLowerCase() === chosen?.replace(/^.*\\|\.\w+$/g, '').toLowerCase(),
  );

  async function add(fields: Fields, form: HTMLFormElement) {
    const { file } = botFileIn(form, ALL_LANGUAGES);
    const query = { entry: JSON.stringify(entryIn(fields, game).Entry) };
    await api('PUT /tournaments/{id}/references/{file}', {
      path: { id, file: file.name },
      query,
      body: file,
    });
    setChosen(undefined);
  }

  return (
    <Panel title="Add a reference">
      <Form submit={replaced ? 'Replace' : 'Add'} does={add} done="The reference is added." empties>
        <BotFileField
          languages={ALL_LANGUAGES}
          hint="The file gives it its name, so greedy.py is called greedy."
          onValue={setChosen}
        />
        <EntryFields game={game} label="Its entry" />
        {replaced && (
          <p class="warning">
            This replaces the reference {replaced}. All battles against it are played anew.
          </p>
        )}
      </Form>
    </Panel>
  );
}
