import { useLayoutEffect, useRef } from 'preact/hooks';

const [STEP, SMALLEST] = [0.04, 0.5];

/** Lowers an element's `--fit` from 1, until the page needs no scrolling in either direction. */
export function useFit() {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const whole = element.current as HTMLElement;
    const overflows = () =>
      document.documentElement.scrollHeight > innerHeight ||
      [...whole.querySelectorAll('.scroller')].some((box) => box.scrollWidth > box.clientWidth);
    function fit() {
      for (let size = 1; size >= SMALLEST; size -= STEP) {
        whole.style.setProperty('--fit', String(size));
        if (!overflows()) break;
      }
    }
    const changes = new MutationObserver(fit);
    changes.observe(whole, { subtree: true, childList: true, characterData: true });
    addEventListener('resize', fit);
    fit();
    return () => {
      changes.disconnect();
      removeEventListener('resize', fit);
    };
  }, []);
  return element;
}
