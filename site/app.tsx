import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { address, pathOf } from './lib/address.js';
import { api } from './lib/api.js';
import { useNews } from './lib/news.js';
import { returnToPlace } from './lib/place.js';
import { isAdmin, useMe } from './lib/session.js';
import { useData } from './lib/use-data.js';
import { Alerts } from './parts/alerts.js';
import { Empty, Heading, Loaded } from './parts/page.js';
import { ServerContext } from './parts/server.js';
import { Header } from './parts/shell.js';
import { Account } from './screens/account.js';
import { ClassList } from './screens/admin/class-list.js';
import { Players } from './screens/admin/players.js';
import { Stock } from './screens/admin/stock.js';
import { NewTournament } from './screens/admin/tournament-settings.js';
import { BattleScreen } from './screens/battle.js';
import { Deals } from './screens/deals.js';
import { Deck } from './screens/deck.js';
import { Entrant } from './screens/entrant.js';
import { Friends } from './screens/friends.js';
import { History } from './screens/history.js';
import { Home } from './screens/home.js';
import { LogIn } from './screens/log-in.js';
import { MatchScreen } from './screens/match.js';
import { Play } from './screens/play.js';
import { Player } from './screens/player.js';
import { Practice } from './screens/practice.js';
import { Projector } from './screens/projector.js';
import { Scoreboard } from './screens/scoreboard.js';
import { Shop } from './screens/shop.js';
import { TournamentScreen } from './screens/tournament/index.js';
import { Tournaments } from './screens/tournaments.js';

type Screen = [
  path: string,
  who: 'anyone' | 'player' | 'admin',
  draw: (first: string, second: string) => ComponentChildren,
];

/** A `*` is any one step. The first that fits is drawn. */
const SCREENS: Screen[] = [
  ['', 'anyone', () => <Home />],
  ['login', 'anyone', () => <LogIn />],
  ['register', 'anyone', () => <LogIn isNew />],
  ['scoreboard', 'anyone', () => <Scoreboard />],
  ['players/*', 'anyone', (name) => <Player name={name} />],
  ['battles/*', 'anyone', (id) => <BattleScreen id={id} />],
  ['tournaments', 'anyone', () => <Tournaments />],
  ['tournaments/*', 'anyone', (id) => <TournamentScreen id={id} tab="" />],
  ['tournaments/*/projector', 'anyone', (id) => <Projector id={id} />],
  ['tournaments/*/*', 'anyone', (id, tab) => <TournamentScreen id={id} tab={tab} />],
  ['tournaments/*/matches/*', 'anyone', (id, number) => <MatchScreen id={id} number={number} />],
  ['tournaments/*/players/*', 'anyone', (id, name) => <Entrant id={id} name={name} />],
  ['play/*', 'player', (game) => <Play name={game} />],
  ['practice', 'player', () => <Practice />],
  ['cards', 'player', () => <Deck />],
  ['shop', 'player', () => <Shop />],
  ['deals', 'player', () => <Deals />],
  ['friends', 'player', () => <Friends />],
  ['history', 'player', () => <History />],
  ['account', 'player', () => <Account />],
  ['admin', 'admin', () => <Players />],
  ['admin/class-list', 'admin', () => <ClassList />],
  ['admin/stock', 'admin', () => <Stock />],
  ['admin/tournament', 'admin', () => <NewTournament />],
];

function DeadEnd({ title, why }: { title: string; why: string }) {
  return (
    <>
      <Heading title={title} />
      <Empty>
        {why} <a href="#/">Back to the games</a>
      </Empty>
    </>
  );
}

function ScreenAt({ path }: { path: string }) {
  const me = useMe();
  const [crash] = useErrorBoundary();
  if (crash) return <DeadEnd title="This cannot be shown" why="Its address may be broken." />;
  for (const [pattern, who, draw] of SCREENS) {
    const found = new RegExp(`^#/${pattern.replaceAll('*', '([^/]+)')}/?$`).exec(path);
    if (!found) continue;
    if (who !== 'anyone' && !me) return <LogIn />;
    if (who === 'admin' && !isAdmin(me))
      return <DeadEnd title="For the admin" why="Only the admin may open this page." />;
    return <Drawn draw={draw} steps={found.slice(1)} />;
  }
  return <DeadEnd title="No such page" why="Nothing is at this address." />;
}

/** A component of its own, so that the error of a broken address is caught above it. */
function Drawn({ draw, steps }: { draw: Screen[2]; steps: string[] }) {
  const [first = '', second = ''] = steps.map(decodeURIComponent);
  return <>{draw(first, second)}</>;
}

async function readServer() {
  const [index, games] = await Promise.all([api('GET /'), api('GET /games')]);
  return { ...index, games };
}

export function App() {
  const me = useMe();
  const path = pathOf(address.value);
  const server = useData(readServer, [], { isFixed: true });
  const { notices, invitations } = useNews();
  const main = useRef<HTMLElement>(null);
  // A tournament's tabs are one screen, which keeps what it has read.
  const screen = path.replace(/^(#\/tournaments\/[^/]+)\/(?!projector)[^/]+$/, '$1');
  const isFirst = useRef(true);
  useEffect(() => {
    if (!isFirst.current) main.current?.focus({ preventScroll: true });
    isFirst.current = false;
    return returnToPlace();
  }, [screen]);

  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Header invitations={invitations} defaultGame={server.value?.DefaultGame} />
      <main ref={main} tabIndex={-1}>
        <Loaded data={server}>
          {(value) => (
            <ServerContext.Provider value={value}>
              <ScreenAt key={`${me} ${screen}`} path={path} />
            </ServerContext.Provider>
          )}
        </Loaded>
      </main>
      <footer>
        mtcg {server.value?.Version} · <a href="/docs">API</a>
      </footer>
      <Alerts notices={notices} />
    </>
  );
}
