import { to } from '../../lib/address.js';
import { api, nullOn } from '../../lib/api.js';
import { isAdmin, useMe } from '../../lib/session.js';
import type { Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { Act, Ask } from '../../parts/actions.js';
import { Empty, Heading, type Link, Loaded, Tabs } from '../../parts/page.js';
import {
  hasBracket,
  hasEnded,
  hasTable,
  isLadder,
  Status,
  summaryOf,
  useTournament,
} from '../../parts/tournament.js';
import { SettingsForm } from '../admin/tournament-settings.js';
import { Bracket } from './bracket.js';
import { Crosstable, MAX_CROSSTABLE } from './crosstable.js';
import { Entry } from './entry.js';
import { Matches } from './matches.js';
import { StandingsTab } from './table.js';

const TABS = {
  '': StandingsTab,
  bracket: Bracket,
  crosstable: Crosstable,
  matches: Matches,
  entry: Entry,
  settings: SettingsForm,
};

function tabsOf(tournament: Tournament, me: string | undefined): [keyof typeof TABS, string][] {
  const isOpen = tournament.Status === 'open';
  const all: [keyof typeof TABS, string, boolean][] = [
    ['', hasTable(tournament) ? 'Table' : 'Players', true],
    ['bracket', 'Bracket', hasBracket(tournament)],
    [
      'crosstable',
      'Crosstable',
      hasTable(tournament) && !hasBracket(tournament) && tournament.Players <= MAX_CROSSTABLE,
    ],
    ['matches', 'Matches', !isOpen || isLadder(tournament)],
    ['entry', 'Your entry', isOpen || me !== undefined],
    ['settings', 'Settings', isOpen && isAdmin(me)],
  ];
  return all.filter(([, , isShown]) => isShown).map(([tab, label]) => [tab, label]);
}

export function TournamentScreen({ id, tab }: { id: string; tab: string }) {
  const me = useMe();
  const hrefOf = (step: string) => to(['tournaments', id, ...(step ? [step] : [])]);
  return (
    <Loaded data={useTournament(id)} title="Tournament">
      {(tournament) => {
        const tabs = tabsOf(tournament, me);
        const [chosen] = tabs.find(([step]) => step === tab) ?? [];
        const Tab = chosen !== undefined && TABS[chosen];
        return (
          <>
            <Heading
              title={tournament.Name}
              about={
                <>
                  <Status tournament={tournament} /> {summaryOf(tournament)}
                </>
              }
            >
              {isAdmin(me) && <Controls tournament={tournament} />}
              {tournament.Status === 'open' && tab !== 'entry' && !isAdmin(me) && <Invitation id={id} />}
              <a class="button" href={hrefOf('projector')}>
                Projector
              </a>
            </Heading>
            {tournament.Failure && <Failure failure={tournament.Failure} />}
            <Tabs label="Tournament" links={tabs.map(([step, label]): Link => [label, hrefOf(step)])} />
            {Tab ? (
              <Tab tournament={tournament} />
            ) : (
              <Empty>This tournament has no such page at present.</Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

/** For whoever has not entered. */
function Invitation({ id }: { id: string }) {
  const me = useMe();
  const { value } = useData(async () =>
    me ? api('GET /tournaments/{id}/entry', { path: { id } }).catch(nullOn('not_entered')) : null,
  );
  if (value !== null) return null;
  return (
    <a class="button primary" href={to(['tournaments', id, 'entry'])}>
      Take part
    </a>
  );
}

function Failure({ failure: { Match, Players, Reason } }: { failure: NonNullable<Tournament['Failure']> }) {
  return (
    <p class="problem">
      It has stopped{Match !== null && ` at match ${Match}, ${Players.join(' against ')}`}: {Reason}
    </p>
  );
}

function Controls({ tournament }: { tournament: Tournament }) {
  const path = { id: tournament.Id };
  const start = () => api('POST /tournaments/{id}/start', { path });
  if (hasEnded(tournament)) return null;
  return (
    <>
      {tournament.Status === 'open' && (
        <Ask label="Start" title={`Start ${tournament.Name}?`} does={start}>
          <p>From then on, nobody can enter or change their entry.</p>
        </Ask>
      )}
      {tournament.Status === 'failed' && <Act does={start}>Try again</Act>}
      <Ask
        label="Cancel"
        title={`Cancel ${tournament.Name}?`}
        submit="Cancel it"
        look="danger"
        does={() => api('DELETE /tournaments/{id}', { path })}
      >
        <p>This cannot be undone. Its table so far can still be read.</p>
      </Ask>
    </>
  );
}
