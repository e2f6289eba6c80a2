import { useState } from 'preact/hooks';
import { to } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { remember, remembered, useMe } from '../../lib/session.js';
import type { Game } from '../../lib/types.js';
import { aboutGame, counted } from '../../lib/words.js';
import { Ask, type Fields, Form } from '../../parts/actions.js';
import { Faults, ReferenceBattles } from '../../parts/bot.js';
import { EntryFields, entryIn } from '../../parts/entry.js';
import { Select } from '../../parts/fields.js';
import { Badge, Empty, Loaded, LogInLink, Panel } from '../../parts/page.js';
import { useGame } from '../../parts/server.js';
import { StandingFigures } from '../../parts/standings.js';
import {
  hasEnded,
  hasTable,
  isLadder,
  type OfTournament,
  type OwnEntry,
  readEntry,
  takesEntries,
  usePartOf,
} from '../../parts/tournament.js';
import { Workbench } from '../workbench/index.js';
import { useMayEnter } from './notes.js';

export function Entry({ tournament }: OfTournament) {
  const me = useMe();
  const mayEnter = useMayEnter(tournament);
  const data = usePartOf(tournament, async () => (me ? readEntry(tournament) : null));
  if (!me)
    return (
      <Empty>
        <LogInLink>Log in</LogInLink> to enter.
      </Empty>
    );
  return (
    <Loaded data={mayEnter === undefined ? {} : data}>
      {(own) => <Participation tournament={tournament} own={own} mayEnter={mayEnter === true} />}
    </Loaded>
  );
}

function Participation({
  tournament,
  own,
  mayEnter,
}: OfTournament & { own: OwnEntry | null; mayEnter: boolean }) {
  const { Id, Bots } = tournament;
  const game = useGame(tournament.Game);
  const [way, setWay] = useState(remembered(`way.${Id}`) ?? (own?.Language ? 'bot' : 'live'));
  const isBot = Bots === 'required' || (Bots === 'allowed' && way === 'bot');

  function chooseWay(chosen: string) {
    remember(`way.${Id}`, chosen);
    setWay(chosen);
  }

  return (
    <>
      {own && <Position tournament={tournament} own={own} />}
      {!own && !mayEnter && (
        <Empty>
          {takesEntries(tournament) ? 'You are not among those who have qualified.' : 'You did not enter.'}
        </Empty>
      )}
      {Bots === 'allowed' && mayEnter && (
        <div class="filters">
          <Select
            label="Who plays"
            start={way}
            onValue={chooseWay}
            options={[
              ['live', 'I do, live'],
              ['bot', 'My bot'],
            ]}
          />
        </div>
      )}
      {game && isBot && <Workbench tournament={tournament} game={game} own={own} maySend={mayEnter} />}
      {game && !isBot && mayEnter && <EntryForm tournament={tournament} game={game} own={own} />}
      {own && <Faults tournament={tournament} faults={own.Faults} />}
    </>
  );
}

function EntryForm({ tournament, game, own }: OfTournament & { game: Game; own: OwnEntry | null }) {
  const { Id: id, Clock, Battles } = tournament;

  async function enter(fields: Fields) {
    const { Entry, boost: Boost } = entryIn(fields, game);
    await api('PUT /tournaments/{id}/entry', { path: { id }, body: { Entry, Boost } });
  }

  return (
    <Panel title={own ? 'Change your entry' : 'Enter'}>
      <p class="muted">
        {aboutGame(game)} A match has {counted(Battles, 'battle')}.
      </p>
      <Form
        submit={own ? 'Send again' : 'Enter'}
        does={enter}
        done={own ? 'Your entry is changed.' : 'You have entered.'}
      >
        {Clock && (
          <p>
            You have {counted(Clock.Seconds, 'second')} for a battle, and {Clock.Increment} more with each
            move. Keep this site open once it starts: it tells you when it is your move.
          </p>
        )}
        {own?.Language && (
          <p class="warning">You will then play yourself, in place of the bot that you have sent.</p>
        )}
        <EntryFields game={game} sent={own?.Entry} place={id} />
      </Form>
    </Panel>
  );
}

function Position({ tournament, own }: OfTournament & { own: OwnEntry }) {
  const { Username, Standing, Pending, Language } = own;
  const { Id: id, Status, Game } = tournament;
  const isPlayed = hasTable(tournament) || tournament.Stage === 'rounds';
  const links = (
    <>
      {Standing?.Out && <Badge>{Standing.Out}</Badge>}
      {isPlayed && (
        <a class="button" href={to(['tournaments', id, 'players', Username])}>
          Your matches
        </a>
      )}
      {isLadder(tournament) && Status === 'open' && (
        <a class="button" href={to(['play', Game], { ladder: id })}>
          Practise
        </a>
      )}
      {!hasEnded(tournament) && !Standing?.Out && <Leaving tournament={tournament} />}
    </>
  );
  return (
    <Panel title="You have entered" aside={links}>
      {Standing && hasTable(tournament) && <StandingFigures tournament={tournament} standing={Standing} />}
      <ReferenceBattles ids={own.ReferenceBattleIds} />
      {Pending && (
        <p class="loading" role="status">
          {Language && Standing && isLadder(tournament)
            ? 'Your newest bot is still playing. Your rank settles as it meets the others.'
            : 'Your newest entry is being played…'}
        </p>
      )}
    </Panel>
  );
}

function Leaving({ tournament }: OfTournament) {
  const { Id: id, Name, Stage } = tournament;
  const taken = isLadder(tournament)
    ? 'Your entry and its matches are taken out.'
    : 'Your entry is taken out.';
  const wayBack = takesEntries(tournament)
    ? 'You can enter again until the deadline.'
    : 'You cannot come back.';
  return (
    <Ask
      label="Leave"
      title={`Leave ${Name}?`}
      look="danger"
      will={`${Stage === 'rounds' ? 'You forfeit the matches still to come.' : taken} ${wayBack}`}
      does={() => api('DELETE /tournaments/{id}/entry', { path: { id } })}
      done={`You have left ${Name}.`}
    />
  );
}
