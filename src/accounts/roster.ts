import type { Database } from '../db/database.js';
import { findNames, nameKey } from '../db/queries/players.js';
import { Refusal } from '../lib/refusal.js';
import { addPlayers, type Newcomer, prepareToAdd, whyUnavailable } from './newcomers.js';
import { hashInBulk, randomPassword, whyWeak } from './passwords.js';

export interface RosterRow {
  line: number;
  Username: string;
  Name: string | null;
  Password: string | null;
}

export interface LineFault {
  line: number;
  /** A sentence. */
  text: string;
}

export type Enrolled = Omit<RosterRow, 'line'> & { Status: 'created' | 'exists' };

/** A class list on its way to being accounts: `check` it, `hash` its passwords, then `register` it. */
export class Roster {
  #newRows: RosterRow[] = [];
  #newcomers: (Newcomer & { password: string })[] = [];

  constructor(
    private readonly db: Database,
    private readonly isSecure: boolean,
    private readonly rows: readonly RosterRow[],
  ) {}

  /** Refuses it with every faulty line, those of `faultsInFile` among them. */
  async check(faultsInFile: readonly LineFault[]): Promise<void> {
    const accountOf = await findNames(this.db, usernamesOf(this.rows));
    this.#newRows = this.rows.filter(({ Username }) => !accountOf(Username));
    const usernames = usernamesOf(this.#newRows);
    await prepareToAdd(this.db, usernames);
    const unavailable = await whyUnavailable(this.db, usernames);
    const faults = this.#newRows.flatMap(({ line, Username, Password }) =>
      [unavailable.get(Username), this.isSecure && Password && whyWeak(Password, 'Password')].flatMap(
        (text) => (text ? { line, text } : []),
      ),
    );
    if (faults.length + faultsInFile.length > 0) throw faultyLines([...faultsInFile, ...faults]);
  }

  /** This is what takes long. It stops if `stopIfUnwanted` throws. */
  async hash(stopIfUnwanted: () => void): Promise<void> {
    this.#newcomers = await Promise.all(
      this.#newRows.map(async ({ Username, Name, Password }) => {
        const password = Password ?? randomPassword();
        const passwordHash = await hashInBulk(password, stopIfUnwanted);
        return { Username, Name, Bio: null, Image: null, password, passwordHash };
      }),
    );
  }

  /** All or none. Whoever has registered since the check keeps their account. */
  register(): Promise<Enrolled[]> {
    return this.db.transaction(async (sql) => {
      const { added, unavailable } = await addPlayers(sql, this.#newcomers, this.isSecure);
      const faults = this.#newRows.flatMap(({ line, Username }) => {
        const text = unavailable.get(Username);
        return text ? { line, text } : [];
      });
      if (faults.length > 0) throw faultyLines(faults);
      const accountOf = await findNames(sql, usernamesOf(this.rows));
      const passwords = new Map(added.map(({ Username, password }) => [nameKey(Username), password]));
      return this.rows.map((row): Enrolled => {
        const { Username, Name } = accountOf(row.Username) ?? row;
        const Password = passwords.get(nameKey(Username)) ?? null;
        return { Username, Name, Password, Status: Password === null ? 'exists' : 'created' };
      });
    });
  }
}

function usernamesOf(rows: readonly RosterRow[]): string[] {
  return rows.map(({ Username }) => Username);
}

function faultyLines(faults: readonly LineFault[]): Refusal {
  const sentences = faults
    .toSorted((a, b) => a.line - b.line)
    .map(({ line, text }) => `Line ${line}: ${text}`);
  return new Refusal('invalid_csv', `Nobody was registered. ${sentences.join(' ')}`);
}
