import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { numberIn, setQuery, useQuery } from '../lib/address.js';

const PLAY_MS = 900;

/** The step that the address names, or else the last. */
export function useStep(first: number, last: number): number {
  return numberIn(useQuery().step, first, last, last);
}

interface StepperProps {
  noun: string;
  first: number;
  last: number;
  /** The step on the screen, where that can lag behind the address. */
  shown?: number;
}

export function Stepper({ noun, first, last, shown }: StepperProps) {
  const step = useStep(first, last);
  const isBehind = shown !== undefined && shown !== step;
  const [isPlaying, setPlaying] = useState(false);

  function show(wanted: number) {
    setPlaying(false);
    setQuery({ step: Math.min(Math.max(wanted, first), last) });
  }

  function togglePlaying() {
    if (!isPlaying && step === last) setQuery({ step: first });
    setPlaying(!isPlaying);
  }

  useEffect(() => {
    if (step === last) return setPlaying(false);
    const timer =
      isPlaying && !isBehind ? setTimeout(() => setQuery({ step: step + 1 }), PLAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, step, isBehind]);

  useLayoutEffect(() => {
    function onKey({ key, target, altKey, metaKey }: KeyboardEvent) {
      if (altKey || metaKey || (target as Element).matches('input, select, textarea, [contenteditable]'))
        return;
      if (key === 'ArrowLeft' || key === 'ArrowRight') show(step + (key === 'ArrowLeft' ? -1 : 1));
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [step]);

  const button = (label: string, sign: string, wanted: number) => (
    <button type="button" data-repeats aria-label={label} onClick={() => show(wanted)}>
      {sign}
    </button>
  );
  return (
    <div class="stepper">
      <label>
        {noun} {shown ?? step} of {last}
        <input
          type="range"
          min={first}
          max={last}
          value={step}
          onInput={({ currentTarget }) => show(currentTarget.valueAsNumber)}
        />
      </label>
      <div class="row">
        {button('First', '«', first)}
        {button('Previous', '‹', step - 1)}
        <button type="button" onClick={togglePlaying}>
          {isPlaying ? 'Pause' : 'Replay'}
        </button>
        {button('Next', '›', step + 1)}
        {button('Last', '»', last)}
      </div>
    </div>
  );
}
