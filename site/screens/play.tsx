import { useEffect, useRef } from 'preact/hooks';
import { go, setQuery, to, useQuery } from '../lib/address.js';
import { api } from '../lib/api.js';
import { termsOf } from '../lib/news.js';
import { noteTurn } from '../lib/seen-turns.js';
import { remember, remembered } from '../lib/session.js';
import type { Friend, Game } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { useSeek, type Wish } from '../lib/use-seek.js';
import { aboutGame, gameTitle } from '../lib/words.js';
import { type Fields, Form } from '../parts/actions.js';
import { NotifyButton } from '../parts/alerts.js';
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

  const friend =
    rival === 'friend' ? (friends?.find(({ Username }) => Username === opponent) ?? friends?.[0]) : undefined;
  const terms = friend && termsOf(friend, game.Name);
  const isAccepting = useRef(false);
  // A notice may lead to this very screen, with another rival.
  useEffect(() => cancel, [rival, opponent]);

  async function play(fields: Fields) {
    const wish: Wish = { game: game.Name, ...entryIn(fields, game) };
    if (rival === 'computer') wish.computer = 'now';
    if (rival === 'ladder') Object.assign(wish, { computer: 'now', ladder, opponent });
    if (rival === 'friend') {
      if (!friend) throw new Error('Choose a friend first.');
      Object.assign(wish, {
        opponent: friend.Username,
        rated: terms ? terms === 'rated' : fields.rated !== undefined,
      });
    }
    if (!ladder) remember('rival', rival);
    isAccepting.current = false;
    let found = await seek(wish);
    if (!found && isAccepting.current) found = await seek({ ...wish, rated: !wish.rated });
    if (!found) return;
    if ('Battle' in found) {
      noteTurn(found);
      go(to(['battles', found.Battle]));
    } else if (wish.computer) showPractice(found);
    else go(to(['battles', found.Id]));
  }

  function acceptInstead() {
    isAccepting.current = true;
    cancel();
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
      {waitingFor && terms && waitingFor.rated !== (terms === 'rated') && (
        <div class="row">
          <p>
            {friend.Username} asks you for a {terms} battle instead.
          </p>
          <button type="button" class="primary" onClick={acceptInstead}>
            Accept
          </button>
        </div>
      )}
      {waitingFor && game.Moves && <NotifyButton />}
      <div hidden={waitingFor !== undefined}>
        <Form submit={terms ? 'Accept' : 'Play'} does={play}>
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
          {rival === 'friend' && friends && <FriendFields friends={friends} game={game} chosen={friend} />}
          <EntryFields game={game} />
        </Form>
      </div>
    </>
  );
}

function focusOn(button: HTMLButtonElement | null): void {
  button?.focus();
}

function FriendFields({ friends, game, chosen }: { friends: Friend[]; game: Game; chosen?: Friend }) {
  const isRated = useQuery().rated !== 'no';
  const options = friends.map(
    (friend): Option => [
      friend.Username,
      termsOf(friend, game.Name) ? `${friend.Username} (waiting for you)` : friend.Username,
    ],
  );
  if (!chosen)
    return (
      <Empty>
        You have no friends here yet. <a href="#/friends">Invite one</a>
      </Empty>
    );
  const terms = termsOf(chosen, game.Name);
  return (
    <>
      <Select
        label="Friend"
        start={chosen.Username}
        options={options}
        onValue={(opponent) => setQuery({ opponent })}
      />
      {terms ? (
        <p>
          {chosen.Username} challenges you to a {terms} battle.
        </p>
      ) : (
        <Check
          label="Rated"
          name="rated"
          start={isRated}
          onValue={(isOn) => setQuery({ rated: isOn ? undefined : 'no' })}
        />
      )}
    </>
  );
}
