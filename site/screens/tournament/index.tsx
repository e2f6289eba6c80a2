import { to } from '../../lib/address.js';
import { isAdmin, useMe } from '../../lib/session.js';
import type { Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { Empty, Heading, type Link, Loaded, Tabs } from '../../parts/page.js';
import { Progress } from '../../parts/progress.js';
import {
  hasBracket,
  hasPastLadder,
  hasTable,
  isLadder,
  type OfTournament,
  readEntry,
  Status,
  summaryOf,
  takesBots,
  takesEntries,
  useTournament,
} from '../../parts/tournament.js';
import { SettingsForm } from '../admin/tournament-settings.js';
import { Bracket } from './bracket.js';
import { Controls } from './controls.js';
import { Crosstable, MAX_CROSSTABLE } from './crosstable.js';
import { Entry } from './entry.js';
import { Grades } from './grades.js';
import { Matches } from './matches.js';
import { Origin, WhyStopped, Winners } from './notes.js';
import { References } from './references.js';
import { LadderTab, StandingsTab } from './table.js';

const TABS = {
  '': StandingsTab,
  ladder: LadderTab,
  bracket: Bracket,
  crosstable: Crosstable,
  matches: Matches,
  entry: Entry,
  grades: Grades,
  references: References,
  settings: SettingsForm,
};

function tabsOf(tournament: Tournament, me: string | undefined): [keyof typeof TABS, string][] {
  const { Status, Stage, Bots, Players } = tournament;
  const isOpen = Status === 'open';
  const all: [keyof typeof TABS, string, boolean][] = [
    ['', hasPastLadder(tournament) ? 'Final' : hasTable(tournament) ? 'Table' : 'Players', true],
    ['ladder', 'Ladder', hasPastLadder(tournament)],
    ['bracket', 'Bracket', hasBracket(tournament)],
    [
      'crosstable',
      'Crosstable',
      hasTable(tournament) && !hasBracket(tournament) && Players <= MAX_CROSSTABLE,
    ],
    ['matches', 'Matches', isLadder(tournament) || Stage === 'rounds' || Stage === 'over'],
    ['entry', Bots === 'required' ? 'Your bot' : 'Your entry', takesEntries(tournament) || me !== undefined],
    ['grades', 'Grades', isAdmin(me)],
    ['references', 'References', isOpen && isAdmin(me) && takesBots(tournament)],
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
        // Whoever has qualified is entered by the server.
        const invites =
          takesEntries(tournament) && tournament.Top === null && tab !== 'entry' && !isAdmin(me);
        return (
          <>
            <Heading title={tournament.Name} about={<About tournament={tournament} />}>
              {isAdmin(me) && <Controls tournament={tournament} />}
              {invites && <Invitation tournament={tournament} />}
              <a class="button" href={hrefOf('projector')}>
                Projector
              </a>
            </Heading>
            <Origin tournament={tournament} />
            <WhyStopped tournament={tournament} />
            <Winners tournament={tournament} />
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

export function About({ tournament }: OfTournament) {
  return (
    <>
      <Status tournament={tournament} /> {summaryOf(tournament)}
      <Progress tournament={tournament} />
    </>
  );
}

/** For whoever has not entered. */
function Invitation({ tournament }: OfTournament) {
  const me = useMe();
  const { value } = useData(async () => (me ? readEntry(tournament) : null));
  if (value !== null) return null;
  return (
    <a class="button primary" href={to(['tournaments', tournament.Id, 'entry'])}>
      Take part
    </a>
  );
}
