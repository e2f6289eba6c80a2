// A browser scrolls back to where a page was left, but a screen that reads its list anew is then still too short.

addEventListener(
  'click',
  ({ target }) =>
    (target as Element).closest('a[href]') && history.replaceState({ ...history.state, place: scrollY }, ''),
  true,
);

/** Scrolls to where this screen was left, or else to its top. It follows the growing page until the user takes over. */
export function returnToPlace(): () => void {
  const place: number = history.state?.place ?? 0;
  const growth = new ResizeObserver(() => scrollTo(0, place));
  const end = new AbortController();
  end.signal.onabort = () => growth.disconnect();
  for (const event of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(event, () => end.abort(), { signal: end.signal, passive: true });
  scrollTo(0, place);
  if (place > 0) growth.observe(document.body);
  return () => end.abort();
}
