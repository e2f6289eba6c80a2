import { path, to } from '../lib/address.js';
import { isAdmin, useMe } from '../lib/session.js';
import { CARD_GAME } from '../lib/words.js';
import { LogInLink } from './page.js';

/** Each section of the menu: its name, who has it, and the first steps of its addresses. */
const SECTIONS = [
  ['Games', 'anyone', '', 'play'],
  ['Tournaments', 'anyone', 'tournaments'],
  ['Scores', 'anyone', 'scoreboard', 'players'],
  ['Cards', 'collector', 'cards', 'shop', 'deals'],
  ['Friends', 'player', 'friends'],
  ['History', 'player', 'history'],
  ['Admin', 'admin', 'admin'],
] as const;

export function Header({ invitations, defaultGame }: { invitations: number; defaultGame?: string }) {
  const me = useMe();
  const step = path.value.split('/')[1];
  // A server for another game shows the cards only to those who have gone to the card game.
  const wantsCards = defaultGame === CARD_GAME || /^#\/(cards|shop|deals|play\/mtcg)$/.test(path.value);
  const has = {
    anyone: true,
    player: me !== undefined,
    collector: me !== undefined && wantsCards,
    admin: isAdmin(me),
  };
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
