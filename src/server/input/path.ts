export type Path = readonly PropertyKey[];

/** `Decks[0][2].Damage`, or `The body` for the whole. */
export function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '') || 'The body';
}
