export type Range = readonly [low: number, high: number];

export const SHARES: Range = [0, 1];

export function percent(share: number, digits = 0): string {
  return `${(100 * share).toFixed(digits)}%`;
}

interface IntervalProps {
  value: number;
  range: Range | null;
  /** What the two ends of the drawing stand for. */
  scale: Range;
  /** Writes the value, and with `isEnd` an end of its range. */
  write(number: number, isEnd: boolean): string;
}

/** An estimate, with a drawing of the range in which its true value very likely lies. */
export function Interval({ value, range, scale: [least, most], write }: IntervalProps) {
  const placeOf = (number: number) => percent((number - least) / (most - least || 1), 1);
  return (
    <span class="interval">
      <span class="value">{write(value, false)}</span>
      {range && (
        <>
          <span
            class="bar"
            style={{ '--low': placeOf(range[0]), '--at': placeOf(value), '--high': placeOf(range[1]) }}
          />
          <small>{range.map((end) => write(end, true)).join(' to ')}</small>
        </>
      )}
    </span>
  );
}

/** A win rate in whole percent. */
export function WinRate({ WinRate, WinRateRange }: { WinRate: number | null; WinRateRange: Range | null }) {
  if (WinRate === null) return null;
  return <Interval value={WinRate} range={WinRateRange} scale={SHARES} write={(share) => percent(share)} />;
}
