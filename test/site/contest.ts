import { expect } from 'vitest';
import { ok } from '../support/client.js';
import { openWith } from '../support/tournaments.js';
import { apiWordsIn } from './api-words.js';
import { expectAccessible } from './browser.js';

export const LEFTMOST = 'export default ({ moves }) => moves[0];';
export const RIGHTMOST = 'export default ({ moves }) => moves.at(-1);';
export const THROWS = "export default () => { throw new Error('no idea'); };";

/** A ladder of bots that think for next to no time. */
export function openLadder(admin, settings = {}) {
  return openWith(admin, { Game: 'connect4', Ladder: true, Battles: 2, ...settings }, []);
}

/** Returns once the bot has played all its matches. */
export async function sendBot(player, path, source, file = 'bot.js') {
  await ok(player.put(`${path}/bot/${file}`, source));
  return ok(player.get(`${path}/entry?wait=120`));
}

/** The screen is accessible, and none of its words are the API's. Code and links to type are left out. */
export async function expectFit(page) {
  await expectAccessible(page);
  const words = await page.locator('body').evaluate((body) => {
    const copy = body.cloneNode(true);
    for (const part of copy.querySelectorAll('pre, textarea, .invitation, bdi, noscript')) part.remove();
    for (const part of copy.querySelectorAll('*')) part.append(' ');
    return copy.textContent;
  });
  expect(apiWordsIn(words), page.url()).toEqual([]);
}
