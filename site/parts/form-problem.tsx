import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { explain, Problem, Refusal } from '../lib/problems.js';

/** A form's error, with the name of the field that shows it. */
export interface Placed {
  text: string;
  field?: string;
}

export const FormProblem = createContext<Placed | undefined>(undefined);

/** The error of the surrounding form, if it is about this field. */
export function useProblemOf(name: string | undefined): string | undefined {
  const problem = useContext(FormProblem);
  return name !== undefined && problem?.field === name ? problem.text : undefined;
}

/** A key such as `Clock.Seconds` also finds a field called `Seconds`. */
function controlOf(form: HTMLFormElement, key: string): HTMLInputElement | undefined {
  const controls = [...form.querySelectorAll<HTMLInputElement>('[name]:not([type=hidden])')];
  const called = (name: string) =>
    controls.find((control) => control.name.toLowerCase() === name.toLowerCase());
  return called(key) ?? called(key.replace(/.*\./, ''));
}

/** Words an error with the form's own labels, and moves the focus to its field. */
export function placeIn(form: HTMLFormElement, error: Error): Placed {
  const labelOf = (key: string) => controlOf(form, key)?.labels?.[0]?.textContent ?? undefined;
  const control = error instanceof Problem && error.field ? controlOf(form, error.field) : undefined;
  control?.focus();
  return {
    text: error instanceof Refusal && control ? explain(error.code, error.detail, labelOf) : error.message,
    // Only a `.field` has room for it.
    field: control?.closest('.field') ? control.name : undefined,
  };
}
