import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useProblemOf } from './form-problem.js';

interface Labelled {
  label: string;
  name?: string;
  hint?: ComponentChildren;
  /** Its first value. From then on it holds what was typed. */
  start?: string | number | null;
  required?: boolean;
  onValue?(value: string): void;
}

/** A control with its label, its hint, and the form's error if that is about it. */
export function Labelling({
  label,
  name,
  hint,
  children,
}: Labelled & { children(ids: object): ComponentChildren }) {
  const id = useId();
  const problem = useProblemOf(name);
  const notes = [problem && `${id}-problem`, hint && `${id}-hint`].filter(Boolean).join(' ');
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': notes || undefined, 'aria-invalid': problem ? true : undefined })}
      {problem && (
        <p id={`${id}-problem`} class="problem" role="alert">
          {problem}
        </p>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface FieldProps extends Labelled {
  type?: 'text' | 'password' | 'number' | 'search' | 'datetime-local' | 'file';
  autocomplete?: string;
  accept?: string;
  min?: number;
  max?: number;
  step?: number | 'any';
}

export function Field({ label, hint, start, onValue, ...rest }: FieldProps) {
  return (
    <Labelling label={label} name={rest.name} hint={hint}>
      {(ids) => (
        <input
          {...ids}
          autocomplete="off"
          {...(rest as object)}
          autocapitalize="off"
          defaultValue={start?.toString()}
          onInput={({ currentTarget }) => onValue?.(currentTarget.value)}
        />
      )}
    </Labelling>
  );
}

export type Option = readonly [value: string, text: string];

export function Select({
  label,
  hint,
  start,
  onValue,
  options,
  ...rest
}: Labelled & { options: readonly Option[] }) {
  const [chosen, choose] = useState(start?.toString());
  useLayoutEffect(() => choose(start?.toString()), [start]);

  function onChange(value: string) {
    choose(value);
    onValue?.(value);
  }

  return (
    <Labelling label={label} name={rest.name} hint={hint}>
      {(ids) => (
        <select {...ids} {...rest} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
          {options.map(([value, text]) => (
            <option key={value} value={value} selected={value === chosen}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelling>
  );
}

export function Check({
  label,
  name,
  start,
  onValue,
}: {
  label: string;
  name?: string;
  start?: boolean;
  onValue?(isOn: boolean): void;
}) {
  return (
    <label class="check">
      <input
        type="checkbox"
        name={name}
        defaultChecked={start}
        onChange={({ currentTarget }) => onValue?.(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function TextBox({
  label,
  hint,
  start,
  rows = 3,
  isCode,
  ...rest
}: Labelled & { rows?: number; isCode?: boolean }) {
  return (
    <Labelling label={label} name={rest.name} hint={hint}>
      {(ids) => (
        <textarea
          {...ids}
          {...rest}
          rows={rows}
          class={isCode ? 'code' : undefined}
          spellcheck={!isCode}
          autocapitalize="off"
          defaultValue={start?.toString()}
        />
      )}
    </Labelling>
  );
}

async function textOf(file: File, maxKib: number): Promise<string> {
  if (file.size > maxKib * 1024) throw new Error(`${file.name} is larger than ${maxKib} KiB.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text in UTF-8. Save it in that encoding.`);
  }
}

/** A box for code, which a file can fill. */
export function CodeBox({ maxKib, ...box }: Labelled & { rows: number; maxKib: number }) {
  const whole = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState('');

  async function load(input: HTMLInputElement) {
    const [file, area] = [input.files?.[0], whole.current?.querySelector('textarea')];
    setProblem('');
    if (file && area)
      area.value = await textOf(file, maxKib).finally(() => {
        // So that the same file can be chosen again, once it is edited.
        input.value = '';
      });
  }

  return (
    <div class="stack tight" ref={whole}>
      <TextBox {...box} isCode required />
      <label class="button file">
        Load a file…
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget }) => load(currentTarget).catch(({ message }) => setProblem(message))}
        />
      </label>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}
