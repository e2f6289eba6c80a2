import { address, pathOf, to } from '../lib/address.js';
import { api, isCutOff } from '../lib/api.js';
import { isAdmin, useMe } from '../lib/session.js';
import { closeToast, shownToast } from '../lib/toast.js';
import { useData } from '../lib/use-data.js';
import { gameTitle } from '../lib/words.js';
import { type Link, LogInLink } from './page.js';

const NOTICES_MS = 4_000;
const MAX_NOTICES = 3;

/** Each section of the menu: its name, who has it, and the first steps of its addresses. */
const SECTIONS = [
  ['Games', 'anyone', '', 'play'],
  ['Tournaments', 'anyone', 'tournaments'],
  ['Scores', 'anyone', 'scoreboard', 'players'],
  ['Cards', 'player', 'cards', 'shop', 'deals'],
  ['Friends', 'player', 'friends'],
  ['History', 'player', 'history'],
  ['Admin', 'admin', 'admin'],
] as const;

export function Header({ invitations }: { invitations: number }) {
  const me = useMe();
  const step = pathOf(address.value).split('/')[1];
  const has = { anyone: true, player: me !== undefined, admin: isAdmin(me) };
  return (
    <header class="top">
      <a class="brand" href="#/">
        mtcg
      </a>
      <nav aria-label="Main">
        {SECTIONS.filter(([, who]) => has[who]).map(([name, , ...steps]) => (
          <a
            key={name}
            href={to([steps[0]])}
            aria-current={steps.some((own) => own === step) ? 'true' : undefined}
          >
            {name}
            {name === 'Friends' && invitations > 0 && (
              <span class="count">
                {invitations}
                <span class="unseen"> invited you</span>
              </span>
            )}
          </a>
        ))}
      </nav>
      <div class="who">
        {me ? (
          <a href="#/account">
            <span class="initial" data-letter={[...me][0]?.toUpperCase()} aria-hidden="true" />
            <span class="unseen">Logged in as </span>
            <bdi>{me}</bdi>
          </a>
        ) : step === 'login' || step === 'register' ? (
          <span class="muted">Not logged in</span>
        ) : (
          <LogInLink>Log in</LogInLink>
        )}
      </div>
    </header>
  );
}

/** Whoever waits for this player: a rival for a move, or a friend for a battle or an answer. */
export function useCallers(me: string | undefined) {
  const read = async () => (me ? Promise.all([api('GET /turns'), api('GET /friends')]) : null);
  const { value } = useData(read, [me], { everyMs: NOTICES_MS, until: (found) => found === null });
  const [turns = [], friends = []] = (me && value) || [];
  const notices: Link[] = [
    ...turns.map(
      ({ Battle, Game, Players, Seat }): Link => [
        `Your move against ${Players[Seat === 0 ? 1 : 0]} in ${gameTitle(Game)}`,
        to(['battles', Battle]),
      ],
    ),
    ...friends.flatMap(({ Username, Challenges }) =>
      Challenges.map(
        (game): Link => [
          `${Username} challenges you to ${gameTitle(game)}`,
          to(['play', game], { rival: 'friend', opponent: Username }),
        ],
      ),
    ),
  ];
  return { notices, invitations: friends.filter(({ Status }) => Status === 'received').length };
}

/** These float, so that nothing moves under a click. */
export function Alerts({ notices }: { notices: Link[] }) {
  const here = pathOf(address.value);
  const elsewhere = notices.filter(([, href]) => pathOf(href) !== here).slice(0, MAX_NOTICES);
  const toast = shownToast.value;
  return (
    <div class="alerts" role="status">
      {elsewhere.map(([text, href]) => (
        <a key={href} class="toast notice" href={href}>
          {text}
        </a>
      ))}
      {isCutOff.value && <CutOff />}
      {toast && (
        <p class={toast.isError ? 'toast error' : 'toast'}>
          {toast.text}
          <button type="button" aria-label="Close" onClick={closeToast}>
            ×
          </button>
        </p>
      )}
    </div>
  );
}

/** Its own read keeps trying, whatever the screen does. The first answer takes it away. */
function CutOff() {
  useData(() => api('GET /'));
  return <p class="toast error">Cut off from the server. Trying again…</p>;
}
