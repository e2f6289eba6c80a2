import { go, setQuery, to, useQuery } from '../../lib/address.js';
import { api, apiFile } from '../../lib/api.js';
import { saveFile } from '../../lib/download.js';
import type { Answer } from '../../lib/types.js';
import { decimal, when } from '../../lib/words.js';
import { Act, Ask, type Fields } from '../../parts/actions.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { WinRate } from '../../parts/interval.js';
import { Badge, Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { shareAgainst } from '../../parts/standings.js';
import { type Column, Table } from '../../parts/table.js';
import {
  EntrantLink,
  type OfTournament,
  stageOf,
  takesBots,
  useChosenStage,
  usePartOf,
} from '../../parts/tournament.js';
import { StageSelect } from './matches.js';
import { isNamed } from './table.js';

type Grade = Answer<'GET /tournaments/{id}/grades'>[number];

export function Grades({ tournament: whole }: OfTournament) {
  const tournament = useChosenStage(whole);
  const { Id: id, Status } = whole;
  const [path, stage] = [{ id }, stageOf(tournament)];
  const { find } = useQuery();
  const rows = useRows();
  const grades = usePartOf(tournament, () => api('GET /tournaments/{id}/grades', { path, query: { stage } }));
  const saveSources = async () =>
    saveFile(`${id}-sources.zip`, await apiFile('GET /tournaments/{id}/sources', { path }));

  async function open({ Username = '' }: Fields) {
    const player = await api('GET /users/{name}', { path: { name: Username.trim() } });
    go(to(['tournaments', id, 'players', player.Username]));
  }

  return (
    <Panel>
      <p class="muted">
        Everyone who has entered or is on a class list has a row, and only you see this.{' '}
        {Status !== 'finished' && Status !== 'cancelled' && 'The results are not final yet.'}
      </p>
      <div class="filters">
        <StageSelect tournament={whole} />
        <Field
          label="Find a student"
          type="search"
          start={find}
          onValue={(text) => setQuery({ find: text })}
        />
        <DownloadButtons
          name={`${id}-${stage ? 'ladder-' : ''}grades`}
          read={(format) => apiFile('GET /tournaments/{id}/grades', { path, query: { stage, format } })}
        />
        {takesBots(whole) && <Act does={saveSources}>Download all sources</Act>}
      </div>
      <Loaded data={grades}>
        {(all) => {
          const found = all.filter((grade) => isNamed(grade, find));
          const shown = { items: found.slice(0, rows), hasMore: found.length > rows };
          if (found.length === 0)
            return <Empty>{find ? 'Nobody has such a name.' : 'Nobody has a row yet.'}</Empty>;
          return (
            <>
              <Table
                label="Grades"
                rows={shown.items}
                keyOf={({ Username }) => Username}
                columns={columnsOf({ tournament }, all)}
              />
              <More list={shown} />
            </>
          );
        }}
      </Loaded>
      {Status === 'open' && (
        <div class="row">
          <Ask
            label="Somebody else"
            title="Open the page of a player who has no row"
            submit="Open"
            does={open}
          >
            <Field label="Username" name="Username" required hint="You can enter them there." />
          </Ask>
        </div>
      )}
    </Panel>
  );
}

function columnsOf({ tournament }: OfTournament, all: readonly Grade[]): (Column<Grade> | false)[] {
  const has = (key: keyof Grade) => all.some((grade) => grade[key] !== null);
  const kept = new Set(all.flatMap(({ KeptColumns }) => Object.keys(KeptColumns)));
  const student = ({ Username, Name, Out }: Grade) => (
    <>
      <EntrantLink tournament={tournament} name={Username} /> {Name && <bdi class="muted">{Name}</bdi>}{' '}
      {Out && <Badge>{Out}</Badge>}
    </>
  );
  const cellUnder = (header: string) => (grade: Grade) =>
    new Map(Object.entries(grade.KeptColumns)).get(header);
  return [
    has('Rank') && ['Rank', ({ Rank }) => Rank],
    ['Student', student, 'wide'],
    // The space tells such a header from one of the table's own.
    ...[...kept].map((header): Column<Grade> => [`${header} `, cellUnder(header), 'minor']),
    has('WinRate') && ['Win rate', (grade) => <WinRate {...grade} />, 'number'],
    has('Score') && ['Score', ({ Score }) => Score?.toFixed(2), 'number'],
    has('Points') && ['Points', ({ Points }) => Points !== null && decimal(Points), 'number minor'],
    ...tournament.References.map(
      (name): Column<Grade> => [`Against ${name}`, (grade) => shareAgainst(name, grade), 'number minor'],
    ),
    takesBots(tournament) && [
      'Sent',
      ({ SubmittedAt, Rank }) => (SubmittedAt ? when(SubmittedAt) : Rank === null && 'nothing'),
      'muted minor',
    ],
  ];
}
