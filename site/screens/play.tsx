import { go, setQuery, to, useQuery } from '../lib/address.js';
import { api } from '../lib/api.js';
import { remember, remembered } from '../lib/session.js';
import type { Friend, Game } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { useSeek, type Wish } from '../lib/use-seek.js';
import { aboutGame, gameTitle } from '../lib/words.js';
import { type Fields, Form } from '../parts/actions.js';
import { EntryFields, entryIn } from '../parts/entry.js';
import { Check, type Option, Select } from '../parts/fields.js';
import { StatFigures } from '../parts/figures.js';
import { Empty, Heading, Loaded, Panel } from '../parts/page.js';
import { useGame } from '../parts/server.js';
import { showPractice } from './practice.js';

const FRIENDS_MS = 4_000;

export function Play({ name }: { name: string }) {
  const game = useGame(name);
  const stats = useData(() => api('GET /stats', { query: { game: name } }));
  return (
    <>
      <Heading title={gameTitle(name)} about={game && aboutGame(game)} />
      {game ? (
        <div class="halves">
          <Panel title="New battle">
            <Request game={game} />
          </Panel>
          <Panel
            title="Your results"
            aside={
              <>
                <a href={to(['history'], { game: name })}>History</a>
                <a href={to(['scoreboard'], { game: name })}>Scoreboard</a>
              </>
            }
          >
            <Loaded data={stats}>{(value) => <StatFigures stats={value} />}</Loaded>
          </Panel>
        </div>
      ) : (
        <Empty>This server has no such game.</Empty>
      )}
    </>
  );
}

function Request({ game }: { game: Game }) {
  const { ladder, opponent, rival: asked = remembered('rival') } = useQuery();
  const rivals: Option[] = [
    ['anyone', 'Anyone'],
    ['friend', 'A friend'],
  ];
  if (game.Computer) rivals.push(['computer', 'The computer']);
  const rival = ladder ? 'ladder' : (rivals.find(([value]) => value === asked)?.[0] ?? 'anyone');
  const { seek, cancel, waitingFor } = useSeek();
  const friends = useData(async () => (rival === 'friend' ? api('GET /friends') : []), [rival], {
    everyMs: FRIENDS_MS,
  }).value?.filter(({ Status }) => Status === 'friend');

  async function play(fields: Fields) {
    const wish: Wish = { game: game.Name, ...entryIn(fields, game) };
    if (rival === 'computer') wish.computer = 'now';
    if (rival === 'ladder') Object.assign(wish, { computer: 'now', ladder, opponent });
    if (rival === 'friend') {
      if (!fields.opponent) throw new Error('Choose a friend first.');
      Object.assign(wish, { opponent: fields.opponent, rated: fields.rated !== undefined });
    }
    if (!ladder) remember('rival', rival);
    // A challenge does not tell whether it is rated. Meeting a friendly one costs the player nothing.
    const found = await seek(wish, wish.rated ? [{ ...wish, rated: false, wait: 0 }] : []);
    if (!found) return;
    if ('Battle' in found) go(to(['battles', found.Battle]));
    else if (wish.computer) showPractice(found);
    else go(to(['battles', found.Id]));
  }

  return (
    <>
      {waitingFor && (
        <div class="waiting">
          <p class="loading" role="status">
            {waitingFor.computer ? 'Setting up…' : `Waiting for ${waitingFor.opponent ?? 'a rival'}…`}
          </p>
          <button type="button" ref={focusOn} onClick={cancel}>
            Cancel
          </button>
        </div>
      )}
      {waitingFor &&
        friends?.some(
          ({ Username, Challenges }) => Username === waitingFor.opponent && Challenges.includes(game.Name),
        ) && (
          <p>
            They are waiting too, but for a {waitingFor.rated ? 'friendly' : 'rated'} battle. To meet them,
            cancel and ask for the same.
          </p>
        )}
      <div hidden={waitingFor !== undefined}>
        <Form submit="Play" does={play}>
          {ladder ? (
            <p>
              Practice against {opponent ? `the entry of ${opponent}` : 'a neighbour'} in{' '}
              <a href={to(['tournaments', ladder])}>the ladder</a>.
            </p>
          ) : (
            <fieldset class="segments">
              <legend>Against</legend>
              {rivals.map(([value, text]) => (
                <label key={value}>
                  <input
                    type="radio"
                    name="rival"
                    checked={value === rival}
                    onChange={() => setQuery({ rival: value })}
                  />
                  {text}
                </label>
              ))}
            </fieldset>
          )}
          {rival === 'friend' && friends && <FriendFields friends={friends} game={game} chosen={opponent} />}
          <EntryFields game={game} />
        </Form>
      </div>
    </>
  );
}

function focusOn(button: HTMLButtonElement | null): void {
  button?.focus();
}

function FriendFields({ friends, game, chosen }: { friends: Friend[]; game: Game; chosen?: string }) {
  const options = friends.map(
    ({ Username, Challenges }): Option => [
      Username,
      Challenges.includes(game.Name) ? `${Username} (waiting for you)` : Username,
    ],
  );
  if (friends.length === 0)
    return (
      <Empty>
        You have no friends here yet. <a href="#/friends">Invite one</a>
      </Empty>
    );
  return (
    <>
      <Select label="Friend" name="opponent" start={chosen} options={options} />
      <Check label="Rated, if they want that too" name="rated" start />
    </>
  );
}
