import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { outcome } from '../support/client.js';
import { useServer } from '../support/servers.js';

const BROWSER = { Accept: 'text/html,application/xhtml+xml,*/*;q=0.8' };

describe("the site's files", () => {
  const site = useServer(QUICK_BACKEND);
  const get = (path, headers = {}) => site.anyone.get(path, { headers });
  const filesOfPage = async () => (await get('/', BROWSER)).text.match(/\/site\/[^"]+/g);

  it('gives a browser the page under a strict policy, and any other client JSON', async () => {
    const { headers, text } = await get('/', BROWSER);
    expect(text).toMatch(/^<!doctype html>/);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers.get('content-security-policy')).not.toContain('unsafe');
    expect(headers.get('cache-control')).toBe('no-cache');
    expect((await get('/', { Accept: '*/*' })).body.Name).toBe('mtcg');
  });

  it('takes under 100 KB for a first load, and lets a browser keep all but the page', async () => {
    const files = await filesOfPage();
    expect(files).toHaveLength(3);
    let bytes = 0;
    for (const path of ['/', ...files]) {
      const { status, headers } = await get(path, { ...BROWSER, 'Accept-Encoding': 'gzip, br' });
      expect([status, headers.get('content-encoding')]).toEqual([200, 'gzip']);
      expect(headers.get('cache-control').includes('immutable')).toBe(path !== '/');
      bytes += Number(headers.get('content-length'));
    }
    expect(bytes).toBeLessThan(100_000);
  });

  it('zips only for a client that takes it', async () => {
    const [path] = await filesOfPage();
    const plain = await get(path, { 'Accept-Encoding': 'gzip;q=0' });
    expect(plain.headers.get('content-encoding')).toBeNull();
    expect((await get(path)).text).toBe(plain.text);
    expect(await (await fetch(site.url + path)).text()).toBe(plain.text);
  });

  it('zips no other answer, as docs/http.md says', async () => {
    for (const path of ['/', '/games', '/openapi.json', '/docs'])
      expect(
        (await get(path, { 'Accept-Encoding': 'gzip' })).headers.get('content-encoding'),
        path,
      ).toBeNull();
  });

  it.each(['main.js', 'index.html', '..%2Findex.js'])('has no file %s', async (name) => {
    expect(await outcome(get(`/site/${name}`))).toBe('404 unknown_route');
  });
});
