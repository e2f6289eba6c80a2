import { useState } from 'preact/hooks';
import { inWords } from '../lib/words.js';
import { type Option, Select } from './fields.js';

type Choices = [key: string, values: unknown[]][];

export function optionsOf(values: unknown[]): Option[] {
  return values.map((value) => [JSON.stringify(value), inWords(value)]);
}

/** The keys of an entry that is nothing but a choice for each of them, as a table of answers is. */
export function choicesIn(schema: object): Choices | undefined {
  const {
    properties = {},
    required = [],
    additionalProperties,
  } = schema as {
    properties?: Record<string, { enum?: unknown[] }>;
    required?: string[];
    additionalProperties?: unknown;
  };
  const choices = Object.entries(properties).map(
    ([key, part]) => [key, required.includes(key) && part.enum] as const,
  );
  if (additionalProperties === false && choices.length > 0 && choices.every(([, values]) => values))
    return choices as Choices;
}

interface EntryChoicesProps {
  label: string;
  choices: Choices;
  /** As JSON. */
  start: string | undefined;
  onValue(text: string): void;
}

/** Gives its form `entry`, as JSON. */
export function EntryChoices({ label, choices, start, onValue }: EntryChoicesProps) {
  const [entry, setEntry] = useState(() => {
    const given = objectIn(start);
    const same = (key: string) => (value: unknown) => JSON.stringify(value) === JSON.stringify(given[key]);
    return Object.fromEntries(
      choices.map(([key, values]) => [key, values[Math.max(values.findIndex(same(key)), 0)]]),
    );
  });

  function choose(key: string, text: string) {
    const changed = { ...entry, [key]: JSON.parse(text) };
    setEntry(changed);
    onValue(JSON.stringify(changed));
  }

  return (
    <fieldset class="choices">
      <legend>{label}</legend>
      <input type="hidden" name="entry" value={JSON.stringify(entry)} />
      {choices.map(([key, values]) => (
        <Select
          key={key}
          label={key}
          start={JSON.stringify(entry[key])}
          options={optionsOf(values)}
          onValue={(text) => choose(key, text)}
        />
      ))}
    </fieldset>
  );
}

/** A draft may be from when the game took another kind of entry. */
function objectIn(text = '{}'): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
