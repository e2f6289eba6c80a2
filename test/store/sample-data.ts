// Free of vitest, since the script that writes a release's fixture uses it too.
export const ADMIN_PASSWORD = 'the sample admin';
export const SAMPLE_SERVER = { tokens: 'secure', adminPassword: ADMIN_PASSWORD };

/** Each with the name of its copy in a fixture. */
export const SAMPLE_PLUGINS = {
  'plugin.mjs': 'examples/plugin/index.js',
  'dilemma.mjs': 'examples/games/dilemma.js',
};

const PASSWORD = 'a sample password';
const PACKAGES = {
  red: ['Vampire:30', 'Curse:20.5', 'Ork:25', 'FireElf:15', 'IceTrap:12'],
  blue: ['Knight:40', 'FireSpell:10', 'WaterGoblin:30', 'Dragon:35', 'Kraken:0.1'],
  grün: ['Wizzard:22', 'WindSpell:31', 'Troll:33.25', 'WaterTrap:18', 'Elf:1000000'],
};

/** A function that makes calls with this token, and throws on a refusal. */
export function callerFor(url, token = undefined) {
  return async (method, path, body = undefined, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return response.headers.get('content-type').includes('json') ? JSON.parse(text) : text;
  };
}

async function logIn(url, Username) {
  const Password = Username === 'admin' ? ADMIN_PASSWORD : PASSWORD;
  return callerFor(url, await callerFor(url)('POST', '/sessions', { Username, Password }));
}

/** A caller for each sample player and the admin, by name. */
export async function logInAll(url) {
  const callers = {};
  for (const name of ['admin', ...Object.keys(PACKAGES)]) callers[name] = await logIn(url, name);
  return callers;
}

function stock(admin, prefix, cards) {
  const body = cards
    .map((card) => card.split(':'))
    .map(([Name, damage], index) => ({ Id: `${prefix}-${index}`, Name, Damage: Number(damage) }));
  return admin('POST', '/packages', body);
}

async function battle(one, oneQuery, other, otherQuery, body = undefined) {
  const [record] = await Promise.all([
    one('POST', `/battles?format=json&${oneQuery}`, body),
    other('POST', `/battles?${otherQuery}`, body),
  ]);
  return record;
}

/** Puts rows in every table of a server that has the `SAMPLE_PLUGINS`. Returns the battles' records by name. */
export async function fillWithSamples(url) {
  for (const Username of Object.keys(PACKAGES)) {
    await callerFor(url)('POST', '/users', { Username, Password: PASSWORD });
  }
  const callers = await logInAll(url);
  const { admin, red, blue, grün: green } = callers;
  for (const [index, [name, cards]] of Object.entries(PACKAGES).entries()) {
    await stock(admin, `card${index}`, cards);
    const bought = await callers[name]('POST', '/transactions/packages', undefined, {
      'Idempotency-Key': 'first',
    });
    const deck = bought.map(({ Id }) => Id).slice(0, 4);
    await callers[name]('PUT', '/deck', deck);
  }
  await stock(admin, 'unsold', PACKAGES.blue);
  await admin('POST', '/transactions/coins', { Username: 'blue', Amount: 30 });
  // What a format of lines could trip over.
  await red('PUT', '/users/red', { Name: 'Rot 🐉', Bio: 'a\r\nb\u2028"c"\t\\n', Image: ':-)' });

  await red('PUT', '/friends/blue');
  await blue('PUT', '/friends/red');
  await green('PUT', '/friends/red');

  await red('POST', '/tradings', { Id: 'swap', CardToTrade: 'card0-4', Type: 'monster', MinimumDamage: 0 });
  await blue('POST', '/tradings/swap', { Card: 'card1-4' });
  await green('POST', '/tradings', { Id: 'sale', CardToTrade: 'card2-4', Price: 7 });
  await blue('POST', '/tradings/sale', { Price: 7 });
  await blue('POST', '/tradings', { Id: 'for-coins', CardToTrade: 'card2-4', Price: 3 });
  await red('POST', '/tradings', { Id: 'for-card', CardToTrade: 'card1-4', Type: 'spell', Element: 'ice' });

  for (const Format of ['round-robin', 'swiss', 'knockout']) {
    await admin('POST', '/tournaments', { Id: Format, Name: 'A sample', Format, Battles: 2 });
    for (const player of [red, blue, green]) await player('PUT', `/tournaments/${Format}/entry`);
    await admin('POST', `/tournaments/${Format}/start`);
    await admin('GET', `/tournaments/${Format}?wait=600`);
  }

  await admin('POST', '/tournaments', {
    Id: 'ladder',
    Name: 'A sample',
    Format: 'swiss',
    Ladder: true,
    From: 'swiss',
  });
  for (const player of [red, blue, green]) await player('GET', '/tournaments/ladder/entry?wait=600');
  await admin('POST', '/tournaments', {
    Id: 'next',
    Name: 'A sample',
    Format: 'knockout',
    From: 'ladder',
    Top: 2,
  });

  await addTournamentsWithMoves(callers);
  await admin('POST', '/roster?keep=Id', Buffer.from('Username,Name,Id\nblue,Bläu Ling,007\npupil,,8\n'));

  for (const Username of ['rogue', 'leaver']) await admin('POST', '/users', { Username, Password: PASSWORD });
  await admin('POST', '/tournaments', { Id: 'open', Name: 'A sample', Format: 'swiss', Game: 'war' });
  await admin('PUT', '/tournaments/open/entry?player=rogue');
  await admin('PUT', '/bans/rogue', { Reason: 'A sample' });
  await admin('DELETE', '/users/leaver');

  return {
    plain: await battle(blue, '', green, ''),
    booster: await battle(blue, 'boost=card1-0', green, 'boost=card2-1'),
    plugin: await battle(red, 'opponent=blue', blue, 'opponent=red'),
    // A backup must keep the order of an entry's keys.
    entries: await battle(red, 'game=dilemma', green, 'game=dilemma', {
      Entry: { First: 'C', DD: 'C', DC: 'D', CD: 'D', CC: 'C' },
    }),
    friendly: await battle(red, 'opponent=blue&rated=false', blue, 'opponent=red&rated=false'),
    war: await battle(red, 'game=war', green, 'game=war'),
    moves: await battleWithMoves(red, blue),
  };
}

async function battleWithMoves(one, other) {
  const { Battle, Seat } = await battle(one, 'game=connect4', other, 'game=connect4');
  for (const [index, Move] of [1, 2, 1, 2, 1, 2, 1].entries())
    await (index % 2 === Seat ? one : other)('POST', `/battles/${Battle}/moves`, { Number: index + 1, Move });
  return one('GET', `/battles/${Battle}?format=json`);
}

/** A ladder of bots and a finished tournament of the same, and a live match that has had one move and has days left. */
async function addTournamentsWithMoves({ admin, red, blue, grün: green }) {
  const open = (Id, settings) =>
    admin('POST', '/tournaments', { Id, Name: 'A sample', Format: 'swiss', Game: 'connect4', ...settings });
  const pass = Buffer.from('def move(turn):\n    return turn.moves[-1]\n');
  await open('bots', { Ladder: true, ReferenceBattles: 2, ClosesAt: '2100-01-01T00:00Z' });
  await admin('PUT', '/tournaments/bots/references/pass.py', pass);
  await red('PUT', '/tournaments/bots/try/bot.py', pass);
  for (const [player, choice] of [
    [red, 'moves[roll(moves.length)]'],
    [blue, 'moves[0]'],
    [green, 'console.log("Grüße")'],
  ]) {
    await player(
      'PUT',
      '/tournaments/bots/bot',
      Buffer.from(`export default ({ moves, roll }) => ${choice};`),
    );
    await player('GET', '/tournaments/bots/entry?wait=600');
  }
  await open('bots-final', { ReferenceBattles: 2 });
  await admin('PUT', '/tournaments/bots-final/references/pass.py', pass);
  for (const player of [red, blue, green]) {
    await player(
      'PUT',
      '/tournaments/bots-final/bot',
      Buffer.from((await player('GET', '/tournaments/bots/entry')).Bot),
    );
    await player('GET', '/tournaments/bots-final/entry?wait=600');
  }
  await admin('POST', '/tournaments/bots-final/start');
  await admin('GET', '/tournaments/bots-final?wait=600');

  await open('live', { Clock: { Seconds: 1_000_000 } });
  for (const player of [red, green]) await player('PUT', '/tournaments/live/entry');
  await admin('POST', '/tournaments/live/start');
  let running = [];
  while (running.length === 0) running = await red('GET', '/battles?status=running');
  const [{ Battle, Seat }] = running;
  await (Seat === 0 ? red : green)('POST', `/battles/${Battle}/moves`, { Number: 1, Move: 4 });
}

/** Adds a row to each table that numbers its own, which fails if a restore left a counter behind. */
export async function playOn(url, newcomer) {
  await callerFor(url)('POST', '/users', { Username: newcomer, Password: PASSWORD });
  const [admin, blue, player] = await Promise.all(
    ['admin', 'blue', newcomer].map((name) => logIn(url, name)),
  );
  await stock(admin, newcomer, PACKAGES.blue);
  const [spare, ...deck] = (await player('POST', '/transactions/packages')).map(({ Id }) => Id);
  await player('PUT', '/deck', deck);
  await player('POST', '/tradings', { CardToTrade: spare, Price: 1 });
  return battle(player, '', blue, '');
}
