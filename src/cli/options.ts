import { createHash, randomBytes } from 'node:crypto';
import { delimiter } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { SEED_PATTERN } from '../games/random.js';
import { UserError } from '../lib/errors.js';

/** An option that its environment variable can set too: `--data-dir` is `MTCG_DATA_DIR`. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`MTCG_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

export function numberFlag(
  flags: string,
  description: string,
  { min = 0, max = Number.MAX_SAFE_INTEGER, whole = true },
): Option {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return flag(flags, description).argParser((text) => {
    const value = (whole ? /^\d+$/ : /^\d*\.?\d+$/).test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a ${whole ? 'whole ' : ''}number ${range}.`);
  });
}

export function listFlag(flags: string, description: string): Option {
  return flag(flags, `${description}; may repeat`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

/** A variable cannot repeat, so it holds the whole list. */
export function valuesOf(command: Command, name: string, separator: string): string[] {
  const values: string[] = command.getOptionValue(name) ?? [];
  return command.getOptionValueSource(name) === 'env'
    ? values.flatMap((value) => value.split(separator)).filter(Boolean)
    : values;
}

/** Commander takes a variable that is set at all for true, even `MTCG_RESTOCK=false`. This corrects that. */
export function readSwitches(command: Command): void {
  for (const option of command.options) {
    const name = option.attributeName();
    if (!option.envVar || !option.isBoolean() || command.getOptionValueSource(name) !== 'env') continue;
    const value = process.env[option.envVar] ?? '';
    if (/^(0|false|no|off)$/i.test(value)) command.setOptionValueWithSource(name, false, 'env');
    else if (!/^(1|true|yes|on)$/i.test(value))
      throw new UserError(`${option.envVar} must be true or false.`);
  }
}

export function pluginOption(): Option {
  return listFlag('--plugin <module>', "a plugin's file, folder or package");
}

export function pluginsOf(command: Command): string[] {
  return valuesOf(command, 'plugin', delimiter);
}

export function seedOption(): Option {
  return flag('--seed <text>', 'any text; the same seed gives the same game (default: random)');
}

/** Hex is taken as it is, so the seed of a server's record rolls the same dice here. */
export function seedOf(command: Command): string {
  const text: string = command.getOptionValue('seed') ?? randomBytes(4).toString('hex');
  return SEED_PATTERN.test(text) ? text : createHash('sha256').update(text).digest('hex').slice(0, 32);
}
