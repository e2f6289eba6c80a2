import { useState } from 'preact/hooks';
import { to } from '../../lib/address.js';
import { api, nullOn } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import { toast } from '../../lib/toast.js';
import type { Answer, Game, Tournament } from '../../lib/types.js';
import { aboutGame, counted, decimal } from '../../lib/words.js';
import { Ask, type Fields, Form } from '../../parts/actions.js';
import { BotFields } from '../../parts/bot.js';
import { EntryFields, entryIn } from '../../parts/entry.js';
import { Select } from '../../parts/fields.js';
import { Figures } from '../../parts/figures.js';
import { Empty, Loaded, LogInLink, Panel } from '../../parts/page.js';
import { useGame } from '../../parts/server.js';
import { hasEnded, hasTable, isLadder, usePartOf } from '../../parts/tournament.js';

type Own = Answer<'GET /tournaments/{id}/entry'>;

export function Entry({ tournament }: { tournament: Tournament }) {
  const me = useMe();
  const game = useGame(tournament.Game);
  const data = usePartOf(tournament, async (path) =>
    me ? api('GET /tournaments/{id}/entry', { path }).catch(nullOn('not_entered')) : null,
  );
  const isOpen = tournament.Status === 'open';
  if (!me)
    return (
      <Empty>
        <LogInLink>Log in</LogInLink> to enter.
      </Empty>
    );
  return (
    <Loaded data={data}>
      {(own) => (
        <div class="halves">
          {isOpen && game && <EntryForm tournament={tournament} game={game} own={own} />}
          {own ? (
            <Progress tournament={tournament} own={own} />
          ) : (
            <Empty>You {isOpen ? 'have not entered yet' : 'did not enter'}.</Empty>
          )}
        </div>
      )}
    </Loaded>
  );
}

function EntryForm({ tournament, game, own }: { tournament: Tournament; game: Game; own: Own | null }) {
  const { Bots: bots, Clock } = tournament;
  const [way, setWay] = useState(own?.Language ? 'bot' : 'live');
  const isBot = bots === 'required' || (bots === 'allowed' && way === 'bot');
  const path = { id: tournament.Id };

  async function enter(fields: Fields) {
    const { Entry, boost: Boost } = entryIn(fields, game);
    if (isBot)
      await api('PUT /tournaments/{id}/bot/{file}', {
        path: { ...path, file: fields.file ?? '' },
        query: { entry: JSON.stringify(Entry) },
        body: new Blob([fields.bot ?? '']),
      });
    else await api('PUT /tournaments/{id}/entry', { path, body: { Entry, Boost } });
    toast(own ? 'Your entry is changed.' : 'You have entered.');
  }

  return (
    <Panel title={own ? 'Change your entry' : 'Enter'}>
      <p class="muted">
        {aboutGame(game)} A match has {counted(tournament.Battles, 'battle')}.
      </p>
      <Form submit={own ? 'Send again' : 'Enter'} does={enter}>
        {bots === 'allowed' && (
          <Select
            label="Who plays"
            start={way}
            onValue={setWay}
            options={[
              ['live', 'I do, live'],
              ['bot', 'My bot'],
            ]}
          />
        )}

        {Clock && !isBot && (
          <p>
            You have {counted(Clock.Seconds, 'second')} for a battle, and {Clock.Increment} more with each
            move. Keep this site in view once it starts: it tells you when it is your move.
          </p>
        )}
        <EntryFields game={game} sent={own?.Entry} />
        {isBot && <BotFields languages={tournament.Languages ?? []} sent={own} />}
      </Form>
    </Panel>
  );
}

function Progress({
  tournament,
  own: { Username, Standing, Pending, Faults },
}: {
  tournament: Tournament;
  own: Own;
}) {
  const { Id: id, Status, Game } = tournament;
  return (
    <Panel title="You have entered">
      {Pending && (
        <p class="loading" role="status">
          Your newest entry is playing its matches…
        </p>
      )}
      {Standing && hasTable(tournament) && (
        <Figures
          figures={{
            Rank: Standing.Rank,
            Points: decimal(Standing.Points),
            Won: Standing.Wins,
            Drawn: Standing.Draws,
            Lost: Standing.Losses,
          }}
        />
      )}
      <div class="row">
        {(Status !== 'open' || isLadder(tournament)) && (
          <a class="button" href={to(['tournaments', id, 'matches'], { player: Username })}>
            Your matches
          </a>
        )}
        {isLadder(tournament) && (
          <a class="button" href={to(['play', Game], { ladder: id })}>
            Practise
          </a>
        )}
        {!hasEnded(tournament) && !Standing?.Out && (
          <Ask
            label="Leave"
            title={`Leave ${tournament.Name}?`}
            look="danger"
            does={() => api('DELETE /tournaments/{id}/entry', { path: { id } })}
          >
            <p>
              {Status === 'open'
                ? 'You can enter again until it starts.'
                : 'You forfeit the matches still to come.'}
            </p>
          </Ask>
        )}
      </div>
      {Faults.length > 0 && <h3>Faults</h3>}
      {Faults.toReversed().map(({ Match, Reason, Output }, index) => (
        <div key={index} class="fault">
          <p>
            <a href={to(['tournaments', id, 'matches', Match])}>Match {Match}</a>: {Reason}
          </p>
          {Output && <pre>{Output}</pre>}
        </div>
      ))}
    </Panel>
  );
}
