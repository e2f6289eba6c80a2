// A bot in an interpreted language: its requests to the runner, and what it makes of the replies.
import { z } from 'zod';
import { Fault, isFaultName } from './faults.js';
import { Image } from './image.js';
import { javascript } from './javascript.js';
import type { Machine } from './machine.js';
import { python } from './python.js';

export const INTERPRETERS = { javascript, python };
const FAULT_MARK = '!';
const LINE = z.int().min(1).max(1e6).nullable();
const FAULT = z.tuple([z.string().refine(isFaultName), z.string(), LINE]);
/** For asking a stopped bot where it stands. */
const LAST_FUEL = 20_000_000;

const images = new Map<string, Image>();

/** An interpreter is loaded with its first bot. */
export function imageOf(language: keyof typeof INTERPRETERS): Image {
  const image = images.get(language) ?? new Image(INTERPRETERS[language]);
  images.set(language, image);
  return image;
}

/** Gives the runner's reply, or throws the bot's `Fault`. */
export function askRunner(image: Image, machine: Machine, fuel: number, request: string): string {
  let reply: string;
  try {
    reply = ask(image, machine, fuel, request);
  } catch (error) {
    const { kind, detail } = error as Fault;
    // The interpreter's own functions would mean nothing to the bot's author.
    throw new Fault(kind, detail, placeOfStop(image, machine));
  }
  if (reply.startsWith(FAULT_MARK)) throw faultIn(image, machine, reply.slice(FAULT_MARK.length));
  return reply;
}

function ask({ interpreter, boot }: Image, machine: Machine, fuel: number, request: string): string {
  return machine.run(fuel, () => interpreter.ask(machine, boot.runner, Buffer.from(request))).toString();
}

function faultIn({ interpreter }: Image, machine: Machine, text: string): Fault {
  const [kind, detail, line] = parsed(FAULT, text) ?? ['threw', 'an error that cannot be shown', null];
  const place = line === null ? '' : `line ${line}`;
  if (kind !== 'threw') return new Fault(kind as Fault['kind'], detail, place);
  // With its memory full, an interpreter may not manage to make the proper error.
  const meaning = machine.isFull
    ? 'memory'
    : interpreter.errors.find(([pattern]) => pattern.test(detail))?.[1];
  return typeof meaning === 'string'
    ? new Fault(meaning, '', place)
    : new Fault(kind, detail, place, meaning?.advice);
}

/** The interpreter was stopped in mid-step, with its frames still in place. It can usually say where that was. */
function placeOfStop(image: Image, machine: Machine): string {
  const { instructions } = machine.surroundings;
  try {
    const line = parsed(LINE, ask(image, machine, LAST_FUEL, '{}'));
    return line ? `near line ${line}` : '';
  } catch {
    return '';
  } finally {
    machine.surroundings.instructions = instructions;
  }
}

function parsed<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(text.slice(0, 10_000)));
  } catch {
    return undefined;
  }
}
