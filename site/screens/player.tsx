import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import { useData } from '../lib/use-data.js';
import { Act } from '../parts/actions.js';
import { StatFigures } from '../parts/figures.js';
import { Badge, Empty, Heading, Loaded, Panel } from '../parts/page.js';
import { GameSelect, useChosenGame } from '../parts/server.js';
import { TournamentList } from '../parts/tournament.js';

const RECENT = 10;

export function Player({ name }: { name: string }) {
  const me = useMe();
  const game = useChosenGame();
  const player = useData(() => api('GET /players/{name}', { path: { name }, query: { game } }), [game]);
  const tournaments = useData(() => api('GET /tournaments', { query: { player: name, limit: RECENT } }));
  return (
    <Loaded data={player} title={name}>
      {(stats) => (
        <>
          <Heading title={stats.Username} about={stats.Name !== stats.Username && stats.Name}>
            {me && me !== stats.Username && <Friendship name={stats.Username} game={game} />}
          </Heading>
          <div class="halves">
            <Panel>
              {stats.Image?.startsWith('data:image/') && (
                <img class="portrait" src={stats.Image} alt={stats.Username} />
              )}
              {stats.Bio && <p class="prose">{stats.Bio}</p>}
              <div class="filters">
                <GameSelect />
              </div>
              <StatFigures stats={stats} />
            </Panel>
            <Panel title="Tournaments">
              <Loaded data={tournaments}>
                {(list) =>
                  list.length > 0 ? <TournamentList tournaments={list} /> : <Empty>None entered.</Empty>
                }
              </Loaded>
            </Panel>
          </div>
        </>
      )}
    </Loaded>
  );
}

function Friendship({ name, game }: { name: string; game: string }) {
  const friends = useData(() => api('GET /friends')).value;
  const status = friends?.find(({ Username }) => Username === name)?.Status;
  if (!friends) return null;
  if (status === 'sent') return <Badge>Invited</Badge>;
  if (status === 'friend')
    return (
      <a class="button primary" href={to(['play', game], { rival: 'friend', opponent: name })}>
        Challenge
      </a>
    );
  return (
    <Act
      does={() => api('PUT /friends/{name}', { path: { name } })}
      done={status ? `You and ${name} are friends.` : 'Your invitation is sent.'}
    >
      {status ? 'Accept as a friend' : 'Invite as a friend'}
    </Act>
  );
}
