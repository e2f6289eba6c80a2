import { expect, it } from 'vitest';
import { clientAddress } from '../../src/api/client-address.js';

const forwarding = (value) => ({
  headers: new Map([['x-forwarded-for', value]]),
  client: { address: '::ffff:127.0.0.1' },
});

it.each([
  ['192.0.2.1', '192.0.2.1'],
  ['198.51.100.7, 192.0.2.1', '192.0.2.1'],
  ['192.0.2.1:51234', '192.0.2.1'],
  ['::ffff:192.0.2.1', '192.0.2.1'],
  ['2001:DB8:0:01:a:b:c:d', '2001:db8:0:1::/64'],
  ['2001:db8::1:a:b:c:d', '2001:db8:0:1::/64'],
  ['[2001:db8::1]:443', '2001:db8::/64'],
  ['2001:db8:3:4:5:6:7:8%eth0', '2001:db8:3:4::/64'],
  ['unknown', '127.0.0.1'],
  ['', '127.0.0.1'],
])('counts X-Forwarded-For "%s" against %s, if the proxy is trusted', (value, address) => {
  expect(clientAddress(forwarding(value), true)).toBe(address);
  expect(clientAddress(forwarding(value), false)).toBe('127.0.0.1');
});
