import { expect, it } from 'vitest';
import { LANGUAGES } from '../../site/lib/languages.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { compiled, hasClang, inWat } from '../sandbox/support.js';
import { logIn, ok, register } from '../support/client.js';
import { eventually } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { download, expectTexts, fileOf, inChromium, MARKUP, PHONE, useBrowser } from './browser.js';
import { expectFit, LEFTMOST, openLadder, RIGHTMOST, sendBot } from './contest.js';

const TALKS = `let turn = 0;
export default ({ moves }) => { console.log('turn', ++turn); return moves[0]; };`;
const FAILS = `export default () => {
  console.log(${JSON.stringify(MARKUP)});
  throw new Error('no idea');
};`;

inChromium("a student's workbench", () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, SECURE);

  async function workbench(path, player, screen) {
    const page = await visit(site.url, `${path.slice(1)}/entry`, player, screen);
    const editor = page.getByRole('textbox', { name: 'Your bot' });
    const lines = page.locator('.cm-line');
    return Object.assign(page, {
      editor,
      async write(code) {
        await editor.press('ControlOrMeta+a');
        await page.keyboard.insertText(code);
      },
      holds: (code) => eventually(async () => expect((await lines.allTextContents()).join('\n')).toBe(code)),
      submission: (number) => page.locator('.submissions > li', { hasText: `Submission ${number} ` }),
    });
  }

  it('loads its editor only there, with numbered and coloured lines', async () => {
    const path = await openLadder(site.admin);
    const page = await visit(site.url, path.slice(1), await register(site.url));
    const editorFiles = () =>
      page.evaluate(() => performance.getEntries().filter(({ name }) => name.includes('codemirror')).length);
    await page.sees('Nobody has entered.');
    expect(await editorFiles()).toBe(0);
    await page.follow('Take part');
    await page.locator('.cm-lineNumbers').getByText('7', { exact: true }).waitFor();
    expect(await editorFiles()).toBe(1);
    const colourOf = (word) =>
      page
        .locator('.cm-line')
        .getByText(word, { exact: true })
        .evaluate((span) => getComputedStyle(span).color);
    expect(await colourOf('return')).not.toBe(await colourOf("'I see'"));
    await expectFit(page);
  });

  it('tries a bot against each kind of rival, shows its output at each move, and marks a faulty line', async () => {
    const path = await openLadder(site.admin, { Opening: 0 });
    await ok(site.admin.put(`${path}/references/greedy.js`, RIGHTMOST));
    await sendBot(await register(site.url, 'rival'), path, RIGHTMOST);
    const page = await workbench(path, await register(site.url));

    await page.write('\nexport default (');
    await page.push('Try');
    await expectTexts(page.locator('.faulty'), ['export default (']);
    await page.write(FAILS);
    await page.push('Try');
    await page.getByRole('alert').filter({ hasText: 'no idea' }).waitFor();
    await expectTexts(page.locator('.faulty'), ["throw new Error('no idea');"]);
    await page.locator('.output pre', { hasText: MARKUP }).waitFor();
    await page.sees('Your try against (computer)');

    await page.write(TALKS);
    await page.choose('Try it against', 'Reference greedy');
    await page.push('Try');
    await page.sees('Your try against (reference greedy)');
    expect(await page.locator('.faulty').count()).toBe(0);
    // Each fills its own column, so whoever begins wins at move 7.
    await page.push('Battle 1: won');
    await page.sees(/Your bot took [\d.]+ ms for move 7/);
    await expectTexts(page.locator('.output pre'), ['turn 4']);
    await page.editor.press('ArrowLeft');
    for (const _ of [6, 5]) await page.push('Previous');
    await page.sees('Move 5 of 7');
    await expectTexts(page.locator('.output pre'), ['turn 3']);
    await expectFit(page);
    await page.push('Battle 2: lost');
    await page.sees(/for move 6/);

    await page.choose('Try it against', 'rival, rank 1');
    await page.push('Try');
    await page.sees('Your try against (entry of rival)');
    expect((await ok(site.anyone.get(path))).Players).toBe(1);
  });

  it('sends bots, keeps the good one when the next fails, and goes back to an earlier one', async () => {
    const path = await openLadder(site.admin);
    await sendBot(await register(site.url, 'steady'), path, LEFTMOST);
    const player = await register(site.url, 'Łukasz');
    const page = await workbench(path, player, PHONE);
    await page.write(TALKS);
    await page.push('Send');
    await page.sees('Submission 1 has passed its trial.');
    const { Standing } = await ok(player.get(`${path}/entry?wait=60`));
    const [low, high] = Standing.WinRateRange.map((end) => `${Math.round(100 * end)}%`);
    await expectTexts(page.locator('.figures dd').first(), [`${Standing.Rank} of 2`]);
    await expectTexts(page.locator('.figures .interval small'), [`${low} to ${high}`]);

    await page.push('Load a file');
    await page.sees('Code that you have not sent or saved is then gone.');
    await page.field("The bot's file").setInputFiles(fileOf('mine.js', FAILS.replaceAll('\n', '\r\n')));
    await page.confirm('Load');
    await page.holds(FAILS);
    await page.push('Send');
    await page.sees('Submission 2 has failed its trial, so your earlier bot still counts.');
    await expectTexts(page.locator('.faulty'), ["throw new Error('no idea');"]);
    await page.submission(2).locator('pre', { hasText: MARKUP }).waitFor();
    await page.submission(1).getByText('Counts').waitFor();
    await expectFit(page);

    await page.write(RIGHTMOST);
    await page.push('Send');
    await page.submission(3).getByText('Counts').waitFor();
    await page.push('Go back to it', page.submission(1));
    await page.confirm('Send it again');
    await page.submission(4).getByText('Counts').waitFor();
    expect((await ok(player.get(`${path}/entry?wait=60`))).Bot).toBe(TALKS);
    await page.push('Edit', page.submission(3));
    await page.confirm('Edit');
    await page.holds(RIGHTMOST);

    await page.follow('Your matches');
    await page.locator('.score').click();
    await page.sees(/Your bot took [\d.]+ ms/);
  });

  it('keeps a draft through a change of tab or language, a reload, the end of the login and the deadline', async () => {
    const path = await openLadder(site.admin);
    const player = await register(site.url, 'drafter');
    await sendBot(player, path, LEFTMOST);
    await sendBot(await register(site.url), path, LEFTMOST);
    const page = await workbench(path, player);
    await page.holds(LEFTMOST);
    await page.write(TALKS);
    await page.sees('This draft is not sent.');
    await page.choose('Language', 'Python');
    await page.holds(LANGUAGES.python.starter);
    await page.choose('Language', 'JavaScript');
    await page.follow('Table');
    await page.follow('Your bot');
    await page.holds(TALKS);

    await ok(player.send('DELETE', '/sessions'));
    await page.reload();
    await page.locator('main').getByRole('link', { name: 'Log in' }).click();
    await page.logIn('drafter');
    await page.holds(TALKS);
    await ok(site.admin.post(`${path}/start`));
    await page.sees('You cannot send a bot now.');
    await page.holds(TALKS);
    expect(await download(page, 'Save as a file')).toEqual({ name: 'bot.js', text: TALKS });
    expect((await ok((await logIn(site.url, 'drafter')).get(`${path}/entry`))).Bot).toBe(LEFTMOST);
  });

  it('shows a draft only to its author, even if the login has ended without a logout', async () => {
    const path = await openLadder(site.admin);
    // The first name is how the keys of the second player's drafts begin.
    const [author] = [await register(site.url, 'ann.draft'), await register(site.url, 'ann')];
    const page = await workbench(path, author);
    await page.write('// my secret plan');
    await page.sees('This draft is not sent.');
    await ok(author.send('DELETE', '/sessions'));
    const logInHere = async (name) => {
      await page.open(`${path.slice(1)}/entry`);
      await page.locator('main').getByRole('link', { name: 'Log in' }).click();
      await page.logIn(name);
    };

    await logInHere('ann');
    await page.holds(LANGUAGES.javascript.starter);
    await page.open('account');
    await page.push('Log out');
    await page.getByRole('link', { name: 'Log in' }).first().waitFor();
    await logInHere('ann.draft');
    await page.holds('// my secret plan');
  });

  it.for([
    ['removes a draft from a shared computer', false],
    ["keeps a draft on the player's own computer", true],
  ])('asks at a logout, and then %s', async ([, keeps]) => {
    const page = await workbench(await openLadder(site.admin), await register(site.url));
    await page.write('// my secret plan');
    await page.sees('This draft is not sent.');
    await page.open('account');
    await page.push('Log out');
    await expectFit(page);
    await page.getByLabel('Keep my drafts').setChecked(keeps);
    await page.confirm('Log out');
    await page.getByRole('link', { name: 'Log in' }).first().waitFor();
    const stored = await page.evaluate(() => JSON.stringify(localStorage));
    expect(stored.includes('my secret plan')).toBe(keeps);
  });

  it("leads from a ladder's table to practice, and calls a live player to their battle against a bot", async () => {
    const [robot, human] = [await register(site.url, 'robot'), await register(site.url, 'human')];
    const ladder = await openLadder(site.admin);
    await sendBot(robot, ladder, LEFTMOST);
    const page = await visit(site.url, ladder.slice(1), human);
    await page.follow('Practise');
    await page.push('Play');
    await page.locator('.board [data-move="7"]').first().click();
    await page.locator('.board tr:nth-child(6) td:first-child .piece').waitFor();

    const night = await openLadder(site.admin, { Ladder: false, Clock: { Seconds: 7200 } });
    await sendBot(robot, night, LEFTMOST);
    await page.open(`${night.slice(1)}/entry`);
    await page.push('Enter');
    await page.button('Leave').waitFor();
    await ok(site.admin.post(`${night}/start`));
    await page.getByRole('link', { name: 'Your move against robot' }).click();
    await page
      .getByRole('timer', { name: 'Clock of human' })
      .filter({ hasText: /^(2:00|1:59):/ })
      .waitFor();
  });

  it('has a starter that passes its trial in each language, and takes a compiled bot', async () => {
    const path = await openLadder(site.admin, { Ladder: false });
    const page = await workbench(path, await register(site.url));
    await page.choose('Who plays', 'My bot');
    for (const [index, language] of ['JavaScript', 'Python'].entries()) {
      await page.choose('Language', language);
      await page.editor.waitFor();
      await page.push('Send');
      await page.sees(`Submission ${index + 1} has passed its trial.`);
    }
    await page.choose('Language', 'Compiled to WebAssembly');
    await page.push('Send');
    await page.sees('Choose a file that ends in .wasm.');
    await page.getByText('A starter in C++').click();
    const { text } = await download(page, 'Save the starter');
    await expectFit(page);
    await page
      .field("The bot's file")
      .setInputFiles(fileOf('mine.wasm', (hasClang ? compiled(text) : inWat('')).bytes));
    await page.push('Send');
    await page.sees(`Submission 3 has ${hasClang ? 'passed' : 'failed'} its trial`);
    await page.submission(3).getByText('mine.wasm').waitFor();
  });
});
