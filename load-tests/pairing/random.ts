import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

export function seededRandom(seed: number) {
  const generator = mersenne(seed);
  const uniform = () => uniformFloat64(generator);
  const exponential = (mean: number) => -mean * Math.log(1 - uniform());
  /** Normal, with mean 1500 and deviation 300 (Box-Muller). */
  const rating = () => 1500 + 300 * Math.sqrt(exponential(2)) * Math.cos(2 * Math.PI * uniform());
  return { uniform, exponential, rating };
}
