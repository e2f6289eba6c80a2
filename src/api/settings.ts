import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import { type AccountRules, MAX_PASSWORD_LENGTH, whyWeak } from '../accounts/rules.js';
import type { Storage } from '../db/open.js';
import { COURSE_GAME } from '../games/built-in.js';
import { UserError } from '../lib/errors.js';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
export const MAX_WAIT_SECONDS = 600;
export const MAX_COINS = 1_000_000;

/** Each has the meaning and the default of the `mtcg serve` flag of the same name. */
export interface Settings extends AccountRules {
  port: number;
  /** Without one, the server listens on 127.0.0.1 and ::1. */
  host?: string;
  storage: Storage;
  defaultGame: string;
  openPackages: boolean;
  restock: boolean;
  public: boolean;
  dailyCoins: number;
  ratedPerPair?: number;
  workers: number;
  botThreads: number;
  /** Seconds. */
  wait: number;
  /** Seconds. */
  matchPatience: number;
  maxWaiting: number;
  maxConnections: number;
  plugins: readonly string[];
  corsOrigins: readonly string[];
  /** Until it is set either way, a login with secure tokens is refused if it comes through a proxy on this machine. */
  trustProxy?: boolean;
  metricsPort?: number;
  logLevel: (typeof LOG_LEVELS)[number];
}

export type ServerOptions = Partial<Settings>;

export const DEFAULT_DATA_DIR = './mtcg-data';

export const DEFAULTS: Settings = {
  port: 10001,
  storage: { dataDir: DEFAULT_DATA_DIR },
  defaultGame: COURSE_GAME,
  openPackages: false,
  restock: false,
  public: false,
  closedRegistration: false,
  dailyCoins: 0,
  workers: Math.max(2, availableParallelism() - 1),
  botThreads: availableParallelism(),
  wait: 55,
  matchPatience: 1,
  maxWaiting: 1_000,
  maxConnections: 50_000,
  maxRegistrations: 60,
  plugins: [],
  corsOrigins: [],
  logLevel: 'info',
};

/** Fills in the defaults, and refuses what would put guessable tokens within reach of strangers by accident. */
export function settle(options: ServerOptions): Settings {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const settings: Settings = { ...DEFAULTS, ...given };
  const { host, tokens, adminPassword } = settings;
  const exposedBy = settings.trustProxy
    ? '--trust-proxy'
    : host !== undefined && !isLoopback(host) && `--host ${host}`;
  if (exposedBy && !tokens) {
    throw new UserError(
      `${exposedBy} lets others reach this server, and anyone can guess a classic token. Add --tokens secure, or --tokens classic if you mean it.`,
    );
  }
  if (tokens === 'secure' && settings.openPackages) {
    throw new UserError('--open-packages works with classic tokens only.');
  }
  if (adminPassword !== undefined) checkAdminPassword(adminPassword, tokens);
  if (!Array.isArray(settings.plugins) || settings.plugins.some((plugin) => typeof plugin !== 'string')) {
    throw new UserError(
      "plugins must be a list of paths or package names, since other threads load them. Save the plugin as a file, and give its path, as in ['./my-game.js'].",
    );
  }
  return settings;
}

function checkAdminPassword(password: string, tokens: Settings['tokens']): void {
  if (tokens !== 'secure') {
    throw new UserError(
      'MTCG_ADMIN_PASSWORD protects nothing under classic tokens, with which anyone can act as the admin. Add --tokens secure, or unset it.',
    );
  }
  const weakness = whyWeak(password, 'MTCG_ADMIN_PASSWORD');
  if (weakness) throw new UserError(weakness);
  // No login could carry it.
  if ([...password].length > MAX_PASSWORD_LENGTH)
    throw new UserError(`MTCG_ADMIN_PASSWORD must have at most ${MAX_PASSWORD_LENGTH} characters.`);
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}
