/** The Elo after each battle, from the oldest. It is stretched to its box, so its labels are outside the drawing. */
export function EloPlot({ elos }: { elos: readonly number[] }) {
  const least = elos.reduce((one, other) => Math.min(one, other));
  const most = Math.max(
    least + 1,
    elos.reduce((one, other) => Math.max(one, other)),
  );
  const last = elos.length - 1;
  const points = elos.map((elo, index) => `${index},${most - elo}`).join(' ');
  return (
    <figure class="plot">
      <div class="scale" aria-hidden="true">
        <span>{most}</span>
        <span>{least}</span>
      </div>
      <svg
        viewBox={`0 0 ${last} ${most - least}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Elo from ${elos[0]} to ${elos[last]}`}
      >
        <polygon points={`0,${most - least} ${points} ${last},${most - least}`} />
        <polyline points={points} />
      </svg>
      <figcaption>Elo over the last {last === 1 ? 'rated battle' : `${last} rated battles`}</figcaption>
    </figure>
  );
}
