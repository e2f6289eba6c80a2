import { useState } from 'preact/hooks';
import { apiFile } from '../../lib/api.js';
import { saveFile } from '../../lib/download.js';
import { type Fields, Form } from '../../parts/actions.js';
import { Check, Field, TextBox } from '../../parts/fields.js';
import { Empty, Panel } from '../../parts/page.js';
import { AdminHeading } from './heading.js';

const headersIn = (text: string | undefined) => text?.split(',').map((header) => header.trim());

export function ClassList() {
  const [passwords, setPasswords] = useState<{ file: Blob; text: string }>();

  async function register({ pasted, username, names, keep, sheet, reissue }: Fields, form: HTMLFormElement) {
    const file = new FormData(form).get('file') as File;
    if (Boolean(file.name) === Boolean(pasted)) throw new Error('Either choose a file, or paste the list.');
    const query = {
      username: username?.trim(),
      name: headersIn(names),
      keep: headersIn(keep),
      sheet: sheet?.trim(),
      reissue: reissue !== undefined,
    };
    // The file goes as it is, since the server knows the encodings that spreadsheets save in.
    const answer = await apiFile('POST /roster', { query, body: pasted ? new Blob([pasted]) : file });
    // At once, even if this screen was left meanwhile: there is no other copy.
    saveFile('passwords.csv', answer);
    setPasswords({ file: answer, text: await answer.text() });
    form.reset();
  }

  return (
    <>
      <AdminHeading
        title="Class list"
        about="Register a whole class at once. Only you see the real names. Send a list again to add students, or names that are missing."
      />
      <div class="halves">
        <Panel title="The list">
          <Form submit="Register them" does={register}>
            <Field label="A CSV or Excel file" name="file" type="file" accept=".csv,.tsv,.txt,.xlsx" />
            <TextBox
              label="Or paste it"
              name="pasted"
              rows={5}
              isCode
              hint="The first line names the columns: Username, and optionally Name and Password."
            />
            <div class="pair">
              <Field label="Column of usernames" name="username" hint="If it has another name." />
              <Field label="Columns of names" name="names" hint="Such as: First name, Surname" />
            </div>
            <div class="pair">
              <Field
                label="Columns to keep"
                name="keep"
                hint="Such as the id that your course system needs."
              />
              <Field label="Sheet" name="sheet" hint="If the workbook has several lists." />
            </div>
            <Check label="Replace the passwords of those who have never logged in" name="reissue" />
          </Form>
        </Panel>
        {passwords ? (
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
        ) : (
          <Empty>The new passwords will appear here, and as a file. A long list can take a minute.</Empty>
        )}
      </div>
    </>
  );
}
