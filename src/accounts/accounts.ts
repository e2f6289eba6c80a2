import { isSecure, markSecure } from '../db/admin/store.js';
import type { Database } from '../db/database.js';
import type { Caller } from '../db/queries/callers.js';
import {
  ADMIN_KEY,
  banned,
  findPlayer,
  lockAccount,
  nameKey,
  noteFirstLogin,
  type Player,
  type Profile,
  replacePassword,
} from '../db/queries/players.js';
import { deleteSessionsOf } from '../db/queries/sessions.js';
import { UserError } from '../lib/errors.js';
import { Refusal } from '../lib/refusal.js';
import { addPlayers } from './newcomers.js';
import { hashPassword, isPassword } from './passwords.js';
import { RateLimits } from './rate-limits.js';
import { Roster, type RosterRow } from './roster.js';
import { type AccountRules, type Visitor, whyWeak } from './rules.js';
import { digest, type Tokens } from './tokens.js';

/** Registration, login and passwords, with the stricter rules that come with secure tokens. */
export class Accounts {
  readonly #limits: RateLimits;
  readonly #secure: boolean;

  constructor(
    private readonly db: Database,
    private readonly tokens: Tokens,
    private readonly settings: AccountRules,
  ) {
    this.#limits = new RateLimits(db, settings);
    this.#secure = settings.tokens === 'secure';
  }

  async refuseDowngrade(): Promise<void> {
    if (this.#secure || !(await isSecure(this.db))) return;
    throw new UserError(
      'This store has been served with secure tokens, and classic ones would open every account. Use --tokens secure, or empty it with mtcg reset.',
    );
  }

  /** Marks the store for good, so it comes last in a start: one that fails should leave no mark. */
  async secureStore(): Promise<void> {
    if (!this.#secure) return;
    await this.db.transaction(markSecure);
    if (this.settings.adminPassword !== undefined) await this.#adoptAdmin(this.settings.adminPassword);
    this.tokens.admitAdmin();
  }

  async register(visitor: Visitor, profile: Profile, password: string): Promise<void> {
    const { Username: username } = profile;
    this.refuseWeak(password, 'Password');
    this.#refuseAdmin(username);
    if (!visitor.isAdmin) await this.#admitStranger(visitor, username);
    // Looked up first only to spare the hash. The insert decides.
    const isFree = !(await findPlayer(this.db, username)) && (await this.#create(profile, password));
    if (!isFree) throw new Refusal('username_taken', `The username ${username} is taken.`);
  }

  rosterOf(rows: readonly RosterRow[], reissues: boolean): Roster {
    return new Roster(this.db, this.#secure, rows, reissues);
  }

  async logIn(visitor: Visitor, username: string, password: string): Promise<string> {
    const player = await this.#verified(visitor, username, password);
    if (player && player.ban !== null) throw banned(player.ban);
    const token = player && (await this.tokens.issue(player));
    if (!token) throw new Refusal('invalid_credentials', 'No player has this username and this password.');
    return token;
  }

  async changePassword(
    visitor: Visitor,
    { username }: Caller,
    password: string,
    newPassword: string,
  ): Promise<void> {
    this.#refuseAdmin(username);
    const player = await this.confirm(visitor, username, password);
    if (!(await this.#replacePassword(player, newPassword, this.tokens.keyOf(visitor.authorization))))
      throw wrongPassword();
  }

  /** For the admin. It ends all of the player's logins. */
  async setPassword(username: string, password: string): Promise<void> {
    const passwordHash = await hashPassword(password);
    await this.db.transaction(async (sql) => {
      const player = await lockAccount(sql, username);
      await replacePassword(sql, player, passwordHash);
      await deleteSessionsOf(sql, player.id);
      await this.#limits.forgiveGuesses(sql, username);
    });
  }

  /** Checks the password of a player who is logged in. */
  async confirm(visitor: Visitor, username: string, password: string): Promise<Player> {
    const player = await this.#verified(visitor, username, password);
    if (!player) throw wrongPassword();
    return player;
  }

  async #admitStranger(visitor: Visitor, username: string): Promise<void> {
    // With classic tokens there is no admin until that name is registered.
    if (this.settings.closedRegistration && nameKey(username) !== ADMIN_KEY)
      throw new Refusal('admin_only', 'Registration is closed here. Ask the admin for an account.');
    await this.#limits.registration(visitor);
  }

  async #verified(visitor: Visitor, username: string, password: string): Promise<Player | undefined> {
    const verified = await this.#limits.guess(visitor, username, async () => {
      const player = this.#isOperatorsAccount(username)
        ? await this.#adminFor(password)
        : await findPlayer(this.db, username);
      return (await isPassword(password, player?.passwordHash)) ? player : undefined;
    });
    if (verified?.neverLoggedIn) await this.db.transaction((sql) => noteFirstLogin(sql, verified));
    return verified;
  }

  async #adminFor(password: string): Promise<Player | undefined> {
    const { adminPassword } = this.settings;
    // Digests, so that the time of the comparison says nothing of the password.
    const matches =
      adminPassword !== undefined &&
      digest(adminPassword.normalize('NFC')) === digest(password.normalize('NFC'));
    return matches ? this.#adoptAdmin(adminPassword) : undefined;
  }

  /** Makes the stored admin agree with the environment, and ends the logins made with another password. */
  async #adoptAdmin(password: string): Promise<Player | undefined> {
    const admin = await findPlayer(this.db, ADMIN_KEY);
    if (!admin) await this.#create({ Username: ADMIN_KEY, Name: null, Bio: null, Image: null }, password);
    else if (await isPassword(password, admin.passwordHash)) return admin;
    else await this.#replacePassword(admin, password);
    return findPlayer(this.db, ADMIN_KEY);
  }

  async #create(profile: Profile, password: string): Promise<boolean> {
    const newcomer = { ...profile, passwordHash: await hashPassword(password) };
    return this.db.transaction(async (sql) => {
      const { added, unavailable } = await addPlayers(sql, [newcomer], this.#secure);
      const reason = unavailable.get(profile.Username);
      if (reason) throw new Refusal('username_taken', reason);
      return added.length > 0;
    });
  }

  async #replacePassword(player: Player, password: string, keptTokenHash?: string): Promise<boolean> {
    const passwordHash = await hashPassword(password);
    return this.db.transaction(async (sql) => {
      const replaced = await replacePassword(sql, player, passwordHash);
      if (replaced) await deleteSessionsOf(sql, player.id, keptTokenHash);
      return replaced;
    });
  }

  #isOperatorsAccount(username: string): boolean {
    return this.#secure && nameKey(username) === ADMIN_KEY;
  }

  #refuseAdmin(username: string): void {
    if (!this.#isOperatorsAccount(username)) return;
    throw new Refusal(
      'admin_reserved',
      "With secure tokens, the admin's password comes from MTCG_ADMIN_PASSWORD alone.",
    );
  }

  refuseWeak(password: string, field: string): void {
    const reason = this.#secure && whyWeak(password, field);
    if (reason) throw new Refusal('password_too_short', reason);
  }
}

function wrongPassword(): Refusal {
  return new Refusal('wrong_password', 'Password is not your current password.');
}
