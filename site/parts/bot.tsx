import { useState } from 'preact/hooks';
import type { Answer, Tournament } from '../lib/types.js';
import { CodeBox, Field, Select } from './fields.js';

type Language = NonNullable<Tournament['Languages']>[number];

const MAX_SCRIPT_KIB = 256;
const PRIVATE = 'Only you and the admin can read it.';
const LANGUAGES: Record<Language, { name: string; file: string; starter?: string }> = {
  javascript: {
    name: 'JavaScript',
    file: 'bot.js',
    starter:
      'export default function move({ view, moves, seat, roll, fuel }) {\n  return moves[roll(moves.length)];\n}\n',
  },
  python: {
    name: 'Python',
    file: 'bot.py',
    starter: 'def move(turn):\n    return turn.moves[turn.roll(len(turn.moves))]\n',
  },
  wasm: { name: 'Compiled to WebAssembly', file: 'bot.wasm' },
};

/** Gives its form `bot`, and `file`, a name whose ending tells the language. */
export function BotFields({
  languages,
  sent,
}: {
  languages: Language[];
  sent: Answer<'GET /tournaments/{id}/entry'> | null;
}) {
  const [language, setLanguage] = useState(sent?.Language ?? languages[0] ?? 'javascript');
  const { name, file, starter } = LANGUAGES[language];
  return (
    <>
      <Select
        label="Language"
        start={language}
        onValue={(chosen) => setLanguage(chosen as Language)}
        options={languages.map((known) => [known, LANGUAGES[known].name])}
      />
      <input type="hidden" name="file" value={file} />
      {starter ? (
        <CodeBox
          label="Your bot"
          name="bot"
          rows={14}
          maxKib={MAX_SCRIPT_KIB}
          start={(language === sent?.Language && sent.Bot) || starter}
          hint={`One file of ${name}. ${PRIVATE}`}
        />
      ) : (
        <Field
          label="Your bot"
          name="bot"
          type="file"
          accept=".wasm"
          required
          hint={`A .wasm file. ${PRIVATE}`}
        />
      )}
    </>
  );
}
