import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import type { Game, Tournament, Turn } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { aboutGame, gameTitle } from '../lib/words.js';
import { Badge, Heading, Loaded, Panel, type Parent } from '../parts/page.js';
import { useServer } from '../parts/server.js';
import { TournamentList } from '../parts/tournament.js';

const RENEW = { everyMs: 5_000 };
const SHOWN = 6;

/** A term's later seasons are made in advance, and would crowd out the one that is on. */
async function readTournaments(): Promise<{ current: Tournament[]; finished: Tournament[] }> {
  const [running, open, finished] = await Promise.all([
    api('GET /tournaments', { query: { status: 'running' } }),
    api('GET /tournaments', { query: { status: 'open' } }),
    api('GET /tournaments', { query: { status: 'finished', limit: SHOWN } }),
  ]);
  const all = [...running, ...open];
  const waits = ({ From }: Tournament) => Number(all.some(({ Id }) => Id === From));
  const isEmpty = ({ Players }: Tournament) => Number(Players === 0);
  all.sort((one, other) => waits(one) - waits(other) || isEmpty(one) - isEmpty(other));
  return { current: all.slice(0, SHOWN), finished };
}

export function Home() {
  const { games: known, DefaultGame } = useServer();
  const isDefault = ({ Name }: Game) => Number(Name === DefaultGame);
  const games = useData(() => api('GET /games'), [], RENEW).value ?? known;
  const tournaments = useData(readTournaments, [], RENEW);
  const finished = tournaments.value?.finished ?? [];
  const all = <a href="#/tournaments">All tournaments</a>;
  return (
    <>
      <Heading title="What is on" />
      <OwnBattles />
      <div class="halves">
        <Loaded data={tournaments}>
          {({ current }) =>
            current.length > 0 && (
              <Panel title="Tournaments and ladders" aside={all}>
                <TournamentList tournaments={current} />
              </Panel>
            )
          }
        </Loaded>
        <LiveBattles />
      </div>
      <h2>Play anyone, a friend or the computer</h2>
      <ul class="games">
        {games
          .toSorted((one, other) => isDefault(other) - isDefault(one))
          .map((game) => (
            <GameTile key={game.Name} game={game} />
          ))}
      </ul>
      {finished.length > 0 && (
        <Panel title="Latest results" aside={all}>
          <TournamentList tournaments={finished} />
        </Panel>
      )}
    </>
  );
}

function GameTile({ game }: { game: Game }) {
  const { Name, Waiting, Moves } = game;
  return (
    <li class="panel">
      <h3>{gameTitle(Name)}</h3>
      <p class="muted">{aboutGame(game)}</p>
      <div class="row">
        <a class="button primary" href={to(['play', Name])} aria-label={`Play ${gameTitle(Name)}`}>
          Play
        </a>
        <small>{Moves ? 'Move by move' : 'Plays itself'}</small>
        {Waiting > 0 && <Badge kind="open">{Waiting} waiting</Badge>}
      </div>
    </li>
  );
}

function OwnBattles() {
  const me = useMe();
  const read = async () =>
    me ? ((await api('GET /battles', { query: { status: 'running' } })) as Turn[]) : [];
  const turns = useData(read, [], RENEW).value ?? [];
  if (turns.length === 0) return null;
  return (
    <Panel title="Your running battles">
      <ul class="links">
        {turns.map((turn) => (
          <BattleLink key={turn.Battle} battle={turn}>
            {turn.Seat === turn.ToMove ? <Badge kind="running">Your move</Badge> : <Badge>Their move</Badge>}
          </BattleLink>
        ))}
      </ul>
    </Panel>
  );
}

function LiveBattles() {
  const me = useMe();
  const live = useData(() => api('GET /live'), [], RENEW).value ?? [];
  const others = live.filter(({ Players }) => !Players.includes(me ?? ''));
  if (others.length === 0) return null;
  return (
    <Panel title="Being played now">
      <ul class="links">
        {others.slice(0, SHOWN).map((battle) => (
          <BattleLink key={battle.Battle} battle={battle}>
            <Badge kind="running">Watch</Badge>
          </BattleLink>
        ))}
      </ul>
    </Panel>
  );
}

function BattleLink({
  battle,
  children,
}: Parent & { battle: Pick<Turn, 'Battle' | 'Game' | 'Players' | 'Number'> }) {
  return (
    <li>
      <a href={to(['battles', battle.Battle])}>
        <span>
          <b>{battle.Players.join(' vs ')}</b>
          <small>
            {gameTitle(battle.Game)} · move {battle.Number}
          </small>
        </span>
        {children}
      </a>
    </li>
  );
}
