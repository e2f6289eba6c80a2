const ORDERS = {
  'round-robin': ['Points', 'SonnebornBerger'],
  swiss: ['Points', 'Buchholz', 'SonnebornBerger'],
};

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pointsIn = ({ Winner, Forfeited }, name) =>
  Winner === name ? 1 : Winner === null && Forfeited.length === 0 ? 0.5 : 0;

/** The table by name, counted in the plainest way from matches as the API shows them. `outs` and `scores` are by name. */
export function naiveTable(format, names, matches, { outs = {}, scores = {}, rankBy = 'points' } = {}) {
  const own = new Map(names.map((name) => [name, []]));
  for (const match of matches) for (const name of match.Players) own.get(name)?.push(match);
  const points = new Map(
    names.map((name) => [name, sum(own.get(name).map((match) => pointsIn(match, name)))]),
  );
  const rounds = matches.at(-1)?.Round ?? 0;

  const rows = names.map((Username) => {
    const played = own.get(Username).filter(({ Players }) => Players[1] !== null);
    const earned = played.map((match) => pointsIn(match, Username));
    const rivals = played.map(({ Players }) => points.get(Players.find((name) => name !== Username)));
    const count = (result) => earned.filter((other) => other === result).length;
    const Byes = own.get(Username).length - played.length;
    const ofByes = format === 'swiss' ? Byes * Math.min(points.get(Username), rounds / 2) : 0;
    const scored = scores[Username] ?? [];
    return {
      Username,
      Points: points.get(Username),
      Wins: count(1),
      Draws: count(0.5),
      Losses: count(0),
      Byes,
      Buchholz: sum(rivals) + ofByes,
      SonnebornBerger: sum(rivals.map((theirs, index) => theirs * earned[index])) + ofByes,
      Score: scored.length === 0 ? null : Math.round((sum(scored) * 1e6) / scored.length) / 1e6,
      Out: outs[Username] ?? null,
    };
  });
  // In a knockout, the last round that one played, or the next if one won it.
  const reached = ({ Username }) =>
    own.get(Username).at(-1).Round + pointsIn(own.get(Username).at(-1), Username);
  const keys = rows.map((row) => [
    row.Out === 'removed' ? 0 : rankBy === 'score' && (row.Out || row.Score === null) ? 1 : 2,
    rankBy === 'score' ? (row.Score ?? 0) : 0,
    ...(format === 'knockout' ? [reached(row)] : ORDERS[format].map((key) => row[key])),
  ]);
  const isAhead = (one, other) => {
    const place = one.findIndex((value, index) => value !== other[index]);
    return place >= 0 && one[place] > other[place];
  };
  return byName(
    rows.map((row, index) => ({ ...row, Rank: 1 + keys.filter((key) => isAhead(key, keys[index])).length })),
  );
}

/** Without the seeds and real names, which no match tells, and without what only a game with moves has. */
export const byName = (standings) =>
  Object.fromEntries(
    standings.map(({ Seeding, Name, Battles, WinRate, WinRateRange, ScoreRange, References, ...row }) => [
      row.Username,
      row,
    ]),
  );
