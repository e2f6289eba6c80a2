import type { Database } from '../db/database.js';
import {
  findAccounts,
  type KeptColumn,
  type ListedAccount,
  updateAccounts,
} from '../db/queries/class-lists.js';
import { ADMIN_KEY, nameKey } from '../db/queries/players.js';
import { headerKey } from '../lib/header-key.js';
import { Refusal } from '../lib/refusal.js';
import { addPlayers, whyUnavailable } from './newcomers.js';
import { hashInBulk, randomPassword } from './passwords.js';
import { whyWeak } from './rules.js';

export interface RosterRow {
  line: number;
  Username: string;
  Name: string | null;
  Password: string | null;
  kept: KeptColumn[];
}

export interface LineFault {
  line: number;
  /** A sentence. */
  text: string;
}

export const ROW_STATUSES = ['created', 'reissued', 'exists', 'skipped'] as const;

/** What became of a line of the list. It has a `Password` only if the server has just made one. */
export type RowResult = Omit<RosterRow, 'kept'> & { Status: (typeof ROW_STATUSES)[number] };

/** A class list on its way to being accounts: `check` it, `hash` its passwords, then `register` it. */
export class Roster {
  #newRows: RosterRow[] = [];
  /** The new rows, and those whose password is to be reissued. */
  #needingPasswords: RosterRow[] = [];
  readonly #passwords = new Map<RosterRow, { madeUp: string | null; hash: string }>();

  constructor(
    private readonly db: Database,
    private readonly isSecure: boolean,
    private readonly rows: readonly RosterRow[],
    /** Whether accounts that have never logged in get new passwords. */
    private readonly reissues: boolean,
  ) {}

  /** Refuses a list with faults, and names every faulty line, including those of `faultsInFile`. */
  async check(faultsInFile: readonly LineFault[]): Promise<void> {
    const { faults } = await this.preview();
    if (faults.length + faultsInFile.length > 0) throw faultyLines([...faultsInFile, ...faults]);
  }

  /** What registering would do with each row, and the faults that would stop it. */
  async preview(): Promise<{ rows: (RosterRow & Pick<RowResult, 'Status'>)[]; faults: LineFault[] }> {
    const accountOf = await findAccounts(this.db, usernamesOf(this.rows));
    this.#newRows = this.rows.filter(({ Username }) => !accountOf(Username));
    this.#needingPasswords = this.rows.filter(({ Username }) => {
      const account = accountOf(Username);
      return !account || this.#mayReissue(account);
    });
    const unavailable = await whyUnavailable(this.db, usernamesOf(this.#newRows));
    const faults = this.#needingPasswords.flatMap(({ line, Username, Password }) =>
      [unavailable.get(Username), this.isSecure && Password && whyWeak(Password, 'Password')].flatMap(
        (text) => (text ? { line, text } : []),
      ),
    );
    const statusOf = (account: ListedAccount | undefined) =>
      !account ? 'created' : this.#mayReissue(account) ? 'reissued' : 'exists';
    return { rows: this.rows.map((row) => ({ ...row, Status: statusOf(accountOf(row.Username)) })), faults };
  }

  /** This is what takes long. It stops if `stopIfUnwanted` throws. */
  async hash(stopIfUnwanted: () => void): Promise<void> {
    await Promise.all(
      this.#needingPasswords.map(async (row) => {
        const password = row.Password ?? randomPassword();
        const hash = await hashInBulk(password, stopIfUnwanted);
        this.#passwords.set(row, { madeUp: row.Password === null ? password : null, hash });
      }),
    );
  }

  /** Registers every row or none. Whoever has registered or logged in since the check keeps their password. */
  register(): Promise<RowResult[]> {
    const newRows = new Set(this.#newRows);
    const newcomers = [...this.#passwords]
      .filter(([row]) => newRows.has(row))
      .sort(([a], [b]) => a.line - b.line)
      .map(([{ Username }, { hash }]) => ({
        Username,
        Name: null,
        Bio: null,
        Image: null,
        passwordHash: hash,
      }));
    return this.db.transaction(async (sql) => {
      const { added, unavailable } = await addPlayers(sql, newcomers, this.isSecure);
      const created = new Set(usernamesOf(added));
      const accountOf = await findAccounts(sql, usernamesOf(this.rows), { lock: true });
      const faults: LineFault[] = [];
      const changed = [];
      const results: RowResult[] = [];
      for (const row of this.rows) {
        const { line, Username } = row;
        const found = accountOf(Username);
        if (!found || unavailable.has(Username)) {
          faults.push({
            line,
            text: unavailable.get(Username) ?? `The account ${Username} was just deleted.`,
          });
          continue;
        }
        const isCreated = created.has(Username);
        const getsPassword = newRows.has(row) ? isCreated : this.#mayReissue(found);
        const password = getsPassword ? this.#passwords.get(row) : undefined;
        const account = isAdmin(found) ? found : filledIn(found, row);
        changed.push({ ...account, passwordHash: password?.hash });
        results.push({
          line,
          Username: account.username,
          Name: account.realName,
          Password: password?.madeUp ?? null,
          Status: isCreated ? 'created' : password ? 'reissued' : 'exists',
        });
      }
      if (faults.length > 0) throw faultyLines(faults);
      await updateAccounts(sql, changed);
      return results;
    });
  }

  #mayReissue(account: ListedAccount): boolean {
    return this.reissues && account.neverLoggedIn && !isAdmin(account);
  }
}

function isAdmin({ username }: ListedAccount): boolean {
  return nameKey(username) === ADMIN_KEY;
}

/** Adds what the account lacks, and takes the listed name off its profile, where every player can read it. */
function filledIn(account: ListedAccount, { Name, kept }: RosterRow): ListedAccount {
  const columns = new Map(account.keptColumns?.map((column) => [headerKey(column[0]), column]));
  for (const [header, cell] of kept) {
    const [knownHeader = header, knownCell] = columns.get(headerKey(header)) ?? [];
    columns.set(headerKey(header), [knownHeader, knownCell || cell]);
  }
  const showsListedName = account.profileName?.normalize('NFC') === Name?.normalize('NFC');
  return {
    ...account,
    realName: account.realName ?? Name,
    keptColumns: [...columns.values()],
    profileName: showsListedName ? null : account.profileName,
  };
}

function usernamesOf(rows: readonly { Username: string }[]): string[] {
  return rows.map(({ Username }) => Username);
}

function faultyLines(faults: readonly LineFault[]): Refusal {
  const sentences = faults
    .toSorted((a, b) => a.line - b.line)
    .map(({ line, text }) => `Line ${line}: ${text}`);
  return new Refusal('invalid_csv', `Nobody was registered. ${sentences.join(' ')}`);
}
