import { saveCsv } from '../lib/download.js';
import { Act } from './actions.js';

export function CsvButton({ name, read }: { name: string; read(): Promise<string> }) {
  return <Act does={async () => saveCsv(name, await read())}>Download CSV</Act>;
}
