import { saveFile } from '../lib/download.js';
import { Act } from './actions.js';

type Format = 'csv' | 'xlsx';

export function DownloadButtons({ name, read }: { name: string; read(format: Format): Promise<Blob> }) {
  const save = (format: Format) => async () => saveFile(`${name}.${format}`, await read(format));
  return (
    <>
      <Act does={save('xlsx')}>Download Excel</Act>
      <Act does={save('csv')}>Download CSV</Act>
    </>
  );
}
