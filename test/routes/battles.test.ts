import { expect, it } from 'vitest';
import { playerWithDeck } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

onBothBackends('POST /battles', (backend) => {
  const site = useServer(backend);

  it('gives both players the same committed battle', async () => {
    const [red, blue] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
    const [log, record] = await Promise.all([red.post('/battles'), blue.post('/battles?format=json')]);
    const location = log.headers.get('content-location');
    expect(location).toBe(`/battles/${record.body.Id}`);
    expect((await blue.get(location)).text).toBe(log.text);
    expect((await red.get(`${location}?format=json`)).body).toEqual(record.body);
  });
});
