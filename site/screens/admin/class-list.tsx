import { useState } from 'preact/hooks';
import { api, apiFile } from '../../lib/api.js';
import { saveFile } from '../../lib/download.js';
import { explain, Problem } from '../../lib/problems.js';
import type { Answer, Input } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { counted } from '../../lib/words.js';
import { Ask, type Fields, Form } from '../../parts/actions.js';
import { Check, Field, type Option, Select, TextBox } from '../../parts/fields.js';
import { Badge, Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { type Column, Table } from '../../parts/table.js';
import { AdminHeading } from './heading.js';

type Choices = NonNullable<Input<'POST /roster/preview'>['query']>;
type Preview = Answer<'POST /roster/preview'>;
type Row = Preview['Rows'][number];

const MOST_FAULTS = 20;
const FATES: Record<Row['Status'], [text: string, kind: string]> = {
  created: ['new', 'open'],
  exists: ['has an account', ''],
  reissued: ['new password', 'running'],
  skipped: ['no student', ''],
};

export function ClassList() {
  const [list, setList] = useState<Blob>();
  const [passwords, setPasswords] = useState<{ file: Blob; text: string }>();

  async function open({ pasted }: Fields, form: HTMLFormElement) {
    const file = new FormData(form).get('file') as File;
    if (Boolean(file.name) === Boolean(pasted))
      throw new Problem('Either choose a file, or paste the list.', 'file');
    // The bytes go as they are, since the server knows the encodings that spreadsheets save in.
    // They are copied, so that what is registered is what was shown.
    setList(new Blob([pasted ?? (await file.arrayBuffer())], { type: file.type }));
  }

  async function register(query: Choices) {
    const answer = await apiFile('POST /roster', { query, body: list });
    // At once, even if this screen was left meanwhile: there is no other copy.
    saveFile('passwords.csv', answer);
    setPasswords({ file: answer, text: await answer.text() });
    setList(undefined);
  }

  return (
    <>
      <AdminHeading
        title="Class list"
        about="Register a whole class at once. Only you see the real names. Send a list again to add students, or names that are missing."
      />
      {passwords && (
        <Panel
          title="The passwords"
          aside={
            <button type="button" onClick={() => saveFile('passwords.csv', passwords.file)}>
              Download again
            </button>
          }
        >
          <p>They are in your downloads, as passwords.csv. The server cannot show them again.</p>
          <pre>{passwords.text}</pre>
        </Panel>
      )}
      {list ? (
        <ListPreview list={list} register={register} onCancel={() => setList(undefined)} />
      ) : (
        <Panel title="The list">
          <Form submit="Preview" does={open}>
            <Field
              label="A CSV or Excel file"
              name="file"
              type="file"
              accept=".csv,.tsv,.txt,.xlsx"
              hint="An export of Canvas, Moodle or Google Classroom works as it is. Nobody is registered yet."
            />
            <TextBox
              label="Or paste it"
              name="pasted"
              rows={5}
              isCode
              hint="The first line names the columns, such as Username, Name and Password."
            />
          </Form>
        </Panel>
      )}
    </>
  );
}

interface PreviewProps {
  list: Blob;
  register(choices: Choices): Promise<void>;
  onCancel(): void;
}

function ListPreview({ list, register, onCancel }: PreviewProps) {
  const [choices, setChoices] = useState<Choices>({});
  const read = async () => ({
    ...(await api('POST /roster/preview', { query: choices, body: list })),
    choices,
  });
  const other = (
    <button type="button" onClick={onCancel}>
      Choose another list
    </button>
  );
  return (
    <Panel title="Before anything is registered" aside={other}>
      <Loaded data={useData(read, [choices], { isFixed: true })}>
        {(preview) => {
          const { Sheet, UsernameColumn, Rows, Faults } = preview;
          const shown = {
            ...preview.choices,
            sheet: Sheet ?? undefined,
            username: UsernameColumn ?? undefined,
          };
          return (
            <>
              <ColumnFields key={Sheet} preview={preview} choices={choices} onChoices={setChoices} />
              {UsernameColumn === null && <Empty>Choose the column that has the usernames.</Empty>}
              {Faults.length > 0 && <FaultList faults={Faults} />}
              {Rows.length > 0 && <Students rows={Rows} />}
              {Rows.length > 0 && Faults.length === 0 && preview.choices === choices && (
                <Registration rows={Rows} does={() => register(shown)} />
              )}
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function ColumnFields({
  preview,
  choices,
  onChoices,
}: {
  preview: Preview;
  choices: Choices;
  onChoices(choices: Choices): void;
}) {
  const { Sheets, Sheet, Columns, UsernameColumn } = preview;
  const { name: names = [], keep = [] } = choices;
  const columns = [...new Set(Columns)];
  const options = (none: string): Option[] => [
    ['', none],
    ...columns.map((column): Option => [column, column]),
  ];
  const change = (changes: Choices) => onChoices({ ...choices, sheet: Sheet ?? undefined, ...changes });
  return (
    <>
      <div class="settings">
        {Sheets.length > 1 && (
          <Select
            label="Sheet"
            start={Sheet}
            options={Sheets.map((sheet) => [sheet, sheet])}
            onValue={(sheet) => onChoices({ sheet, reissue: choices.reissue })}
          />
        )}
        <Select
          label="Column of usernames"
          start={UsernameColumn ?? ''}
          options={options('Choose one')}
          onValue={(username) => change({ username: username || undefined })}
          hint="Players see each other's usernames. Of an e-mail address, the part before the @ is taken."
        />
        <Select
          label="Column of names"
          start={names[0] ?? ''}
          options={options('The usual ones')}
          onValue={(first) => change({ name: first ? [first, ...names.slice(1)] : [] })}
        />
        {names[0] && (
          <Select
            label="Followed by"
            start={names[1] ?? ''}
            options={options('Nothing')}
            onValue={(last) => change({ name: [names[0], last].filter(Boolean) as string[] })}
            hint="Such as the surname."
          />
        )}
      </div>
      <fieldset class="choices">
        <legend>Columns to keep for the grades</legend>
        {columns.map((column) => (
          <Check
            key={column}
            label={column}
            onValue={(isOn) =>
              change({ keep: columns.filter((each) => (each === column ? isOn : keep.includes(each))) })
            }
          />
        ))}
      </fieldset>
      <Check
        label="Replace the passwords of those who have never logged in"
        start={Boolean(choices.reissue)}
        onValue={(reissue) => change({ reissue })}
      />
    </>
  );
}

function FaultList({ faults }: { faults: Preview['Faults'] }) {
  return (
    <div class="problem" role="alert">
      <p>Choose other columns, or mend the list. As it is, nobody can be registered.</p>
      <ul>
        {faults.slice(0, MOST_FAULTS).map(({ Line, Text }, index) => (
          <li key={index}>
            {Line !== null && `Line ${Line}: `}
            {explain('invalid_csv', Text)}
          </li>
        ))}
        {faults.length > MOST_FAULTS && <li>There are {faults.length - MOST_FAULTS} more.</li>}
      </ul>
    </div>
  );
}

function Students({ rows }: { rows: Row[] }) {
  const count = useRows();
  const kept = new Set(rows.flatMap(({ KeptColumns }) => Object.keys(KeptColumns)));
  const fate = ({ Status }: Row) => <Badge kind={FATES[Status][1]}>{FATES[Status][0]}</Badge>;
  const shown = { items: rows.slice(0, count), hasMore: rows.length > count };
  return (
    <>
      <Table
        label="Students"
        rows={shown.items}
        keyOf={({ Line }) => Line}
        columns={[
          ['Line', ({ Line }) => Line, 'muted minor'],
          ['Username', ({ Username }) => <bdi>{Username}</bdi>, 'half'],
          ['Name', ({ Name }) => <bdi>{Name}</bdi>, 'half'],
          // The space tells such a header from one of the table's own.
          ...[...kept].map((header): Column<Row> => [`${header} `, ({ KeptColumns }) => KeptColumns[header]]),
          ['Account', fate],
        ]}
      />
      <More list={shown} />
    </>
  );
}

function Registration({ rows, does }: { rows: Row[]; does(): Promise<void> }) {
  const count = (status: Row['Status']) => rows.filter(({ Status }) => Status === status).length;
  const will = [
    `It makes ${counted(count('created'), 'new account')}.`,
    count('reissued') > 0 &&
      `It replaces ${counted(count('reissued'), 'password')}, and the earlier ones stop working.`,
    count('exists') > 0 && `It fills in what is missing for ${counted(count('exists'), 'existing account')}.`,
    'The new passwords come as a file, which is their only copy. A long list can take a minute.',
  ];
  return (
    <div class="row">
      <Ask
        label="Register them"
        opener="primary"
        title="Register this list?"
        will={will.filter(Boolean).join(' ')}
        does={does}
      />
    </div>
  );
}
