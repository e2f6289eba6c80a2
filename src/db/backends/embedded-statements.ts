import { type PGlite, parse, protocol, types } from '@electric-sql/pglite';

const { serialize } = protocol;

/** PGlite's own conversions go byte by byte, and would hold the one connection for half a second over a bot of 4 MiB. */
const BYTES_TO_TEXT = { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}` };
const TEXT_TO_BYTES = { [types.BYTEA]: (text: string) => new Uint8Array(Buffer.from(text.slice(2), 'hex')) };

interface Prepared {
  name: string;
  parameterTypes: number[];
}

/**
 * Runs each statement under a name, so that it is planned once. PGlite's own `query` plans it every time.
 * No plan goes stale: only migrations change a column, and they run before anything reads it.
 */
export function preparedQueries(pglite: PGlite) {
  const prepared = new Map<string, Prepared>();
  const serializers: PGlite['serializers'] = { ...pglite.serializers, ...BYTES_TO_TEXT };
  const parsers = { ...pglite.parsers, ...TEXT_TO_BYTES };
  const send = (...messages: Uint8Array[]) =>
    pglite.execProtocolStream(Buffer.concat([...messages, serialize.sync()]));

  async function prepare(text: string): Promise<Prepared> {
    const name = `mtcg${prepared.size}`;
    const answer = await send(serialize.parse({ name, text }), serialize.describe({ type: 'S', name }));
    const statement = { name, parameterTypes: parse.parseDescribeStatementResults(answer) };
    prepared.set(text, statement);
    return statement;
  }

  function textOf(value: unknown, type = 0): string | null {
    return value === null || value === undefined ? null : (serializers[type] ?? String)(value);
  }

  return async (text: string, values: readonly unknown[]): Promise<unknown[]> => {
    const { name, parameterTypes } = prepared.get(text) ?? (await prepare(text));
    const answer = await send(
      serialize.bind({
        statement: name,
        values: values.map((value, at) => textOf(value, parameterTypes[at])),
      }),
      serialize.describe({ type: 'P' }),
      serialize.execute(),
    );
    return parse.parseResults(answer, parsers)[0]?.rows ?? [];
  };
}
