const ORDERS = {
  'round-robin': ['Points', 'SonnebornBerger'],
  swiss: ['Points', 'Buchholz', 'SonnebornBerger'],
};

/** The table by name, counted in the plainest way from matches as the API shows them. */
export function naiveTable(format, names, matches) {
  const own = new Map(names.map((name) => [name, []]));
  for (const match of matches) for (const name of match.Players) own.get(name)?.push(match);
  const scoreIn = ({ Winner }, name) => (Winner === name ? 1 : Winner === null ? 0.5 : 0);
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const points = new Map(
    names.map((name) => [name, sum(own.get(name).map((match) => scoreIn(match, name)))]),
  );

  const rows = names.map((Username) => {
    const played = own.get(Username).filter(({ Players }) => Players[1] !== null);
    const scores = played.map((match) => scoreIn(match, Username));
    const rivals = played.map(({ Players }) => points.get(Players.find((name) => name !== Username)));
    const count = (score) => scores.filter((other) => other === score).length;
    return {
      Username,
      Points: points.get(Username),
      Wins: count(1),
      Draws: count(0.5),
      Losses: count(0),
      Byes: own.get(Username).length - played.length,
      Buchholz: sum(rivals),
      SonnebornBerger: sum(rivals.map((theirs, index) => theirs * scores[index])),
    };
  });

  // In a knockout, the last round that one played, or the next if one won it.
  const reached = ({ Username }) =>
    own.get(Username).at(-1).Round + scoreIn(own.get(Username).at(-1), Username);
  const keys = rows.map((row) =>
    format === 'knockout' ? [reached(row)] : ORDERS[format].map((key) => row[key]),
  );
  const isAhead = (one, other) => {
    const place = one.findIndex((value, index) => value !== other[index]);
    return place >= 0 && one[place] > other[place];
  };
  return byName(
    rows.map((row, index) => ({ ...row, Rank: 1 + keys.filter((key) => isAhead(key, keys[index])).length })),
  );
}

export const byName = (standings) => Object.fromEntries(standings.map((row) => [row.Username, row]));
