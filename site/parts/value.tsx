import { inWords } from '../lib/words.js';

/** A game's JSON, such as an entry or a view, for someone who reads no JSON. */
export function Value({ value }: { value: unknown }) {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return <p class="prose">{inWords(value)}</p>;
  return (
    <dl class="value-list">
      {Object.entries(value).map(([key, part]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{inWords(part)}</dd>
        </div>
      ))}
    </dl>
  );
}
