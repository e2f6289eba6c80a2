import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import type { Game, Tournament, Turn } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { aboutGame, gameTitle } from '../lib/words.js';
import { Badge, Empty, Heading, Loaded, Panel } from '../parts/page.js';
import { useServer } from '../parts/server.js';
import { isLadder, TournamentList } from '../parts/tournament.js';

const RENEW_MS = 5_000;
const SHOWN = 6;

async function readTournaments(): Promise<Tournament[]> {
  const statuses = ['running', 'open', 'finished'] as const;
  const lists = statuses.map((status) =>
    api('GET /tournaments', { query: { status, limit: status === 'open' ? 50 : SHOWN } }),
  );
  return (await Promise.all(lists)).flat();
}

export function Home() {
  const me = useMe();
  const known = useServer().games;
  const games = useData(() => api('GET /games'), [], { everyMs: RENEW_MS }).value ?? known;
  const tournaments = useData(readTournaments, [], { everyMs: RENEW_MS });
  const running =
    useData(
      async () => (me ? ((await api('GET /battles', { query: { status: 'running' } })) as Turn[]) : []),
      [],
      { everyMs: RENEW_MS },
    ).value ?? [];
  const ladders = tournaments.value?.filter(isLadder) ?? [];
  return (
    <>
      <Heading title="Games" about="Play anyone, a friend or the computer." />
      {running.length > 0 && <Running turns={running} />}
      <ul class="games">
        {games.map((game) => (
          <GameTile key={game.Name} game={game} />
        ))}
      </ul>
      <div class="halves">
        <Panel title="Tournaments" aside={<a href="#/tournaments">All tournaments</a>}>
          <Loaded data={tournaments}>
            {(all) => {
              const shown = all.filter((tournament) => !isLadder(tournament)).slice(0, SHOWN);
              return shown.length > 0 ? (
                <TournamentList tournaments={shown} />
              ) : (
                <Empty>There are none yet.</Empty>
              );
            }}
          </Loaded>
        </Panel>
        {ladders.length > 0 && (
          <Panel title="Ladders">
            <TournamentList tournaments={ladders.slice(0, SHOWN)} />
          </Panel>
        )}
      </div>
    </>
  );
}

function GameTile({ game }: { game: Game }) {
  const { Name, Waiting, Moves } = game;
  return (
    <li class="panel">
      <h2>{gameTitle(Name)}</h2>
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

function Running({ turns }: { turns: Turn[] }) {
  return (
    <Panel title="Your running battles">
      <ul class="links">
        {turns.map(({ Battle, Game, Players, Seat, ToMove, Number: number }) => (
          <li key={Battle}>
            <a href={to(['battles', Battle])}>
              <span>
                <b>{Players.join(' vs ')}</b>
                <small>
                  {gameTitle(Game)} · move {number}
                </small>
              </span>
              {Seat === ToMove ? <Badge kind="running">Your move</Badge> : <Badge>Their move</Badge>}
            </a>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
