import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { path } from '../lib/address.js';
import { stopResending } from '../lib/api.js';
import { toast } from '../lib/toast.js';
import { toastError, useAction } from '../lib/use-action.js';
import { FormProblem, type Placed, placeIn } from './form-problem.js';
import type { Parent } from './page.js';

interface Action extends Parent {
  look?: 'primary' | 'danger' | 'plain';
  /** What is said once it has succeeded, such as "The package is for sale." */
  done?: string;
}

/** A button that changes something. While busy it is not `disabled`, which would take the focus away. */
export function Act({
  does,
  done,
  look,
  disabled,
  children,
}: Action & { does(): unknown; disabled?: boolean }) {
  const { run, isBusy } = useAction();
  return (
    <button type="button" class={look} disabled={disabled} aria-busy={isBusy} onClick={() => run(does, done)}>
      {children}
    </button>
  );
}

/** A form's values by name. One that is empty is missing. */
export type Fields = Record<string, string | undefined>;

interface FormProps extends Action {
  submit: string;
  does(fields: Fields, form: HTMLFormElement): unknown;
  /** For a form that adds something. It is emptied after each success, so that a second press adds no second. */
  empties?: boolean;
  onCancel?(): void;
}

/**
 * What was typed stays after a refusal. That is shown beside its field, if the field is named as the API's key is,
 * such as `Name`, `Clock.Seconds` or `[2].Name`. Otherwise it is shown above the button.
 */
export function Form({ submit, look = 'primary', does, done, empties, onCancel, children }: FormProps) {
  const element = useRef<HTMLFormElement>(null);
  const [problem, setProblem] = useState<Placed>();
  const { run, isBusy } = useAction((error) =>
    element.current ? setProblem(placeIn(element.current, error)) : toastError(error),
  );

  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const given = [...new FormData(form)].filter(([, value]) => value !== '');
    setProblem(undefined);
    run(async () => {
      await does(Object.fromEntries(given) as Fields, form);
      if (empties) form.reset();
    }, done);
  }

  return (
    <form ref={element} onSubmit={onSubmit}>
      <FormProblem.Provider value={problem}>{children}</FormProblem.Provider>
      {problem && problem.field === undefined && (
        <p class="problem" role="alert">
          {problem.text}
        </p>
      )}
      <div class="row">
        <button type="submit" class={look} aria-busy={isBusy}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" class="back" onClick={onCancel}>
            Back
          </button>
        )}
      </div>
    </form>
  );
}

interface AskProps extends Omit<FormProps, 'onCancel' | 'submit' | 'empties'> {
  label: string;
  title: string;
  submit?: string;
  /** What it will do. Give it for all that cannot be undone. It is drawn only once the dialog is open. */
  will?: ComponentChildren;
  /** What is said if the dialog's subject leaves the screen while it is open. */
  gone?: string;
  /** The look of the button that opens the dialog. */
  opener?: Action['look'];
}

/** A button that first asks, in a dialog: for more, or whether one is sure. */
export function Ask({ label, opener, ...dialog }: AskProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={opener} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <Dialog submit={label} {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({
  title,
  will,
  gone,
  does,
  onClose,
  children,
  ...form
}: Omit<AskProps, 'label'> & { submit: string; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  /** A refusal makes the screen read again, which can take the dialog away, and the refusal with it. */
  const lastWords = useRef(gone);
  const isSending = useRef(false);

  useLayoutEffect(() => {
    const openedAt = path.value;
    dialog.current?.showModal();
    // So that a second Enter does not skip the warning.
    if (form.look === 'danger' && document.activeElement?.matches('[type=submit]'))
      dialog.current?.querySelector<HTMLElement>('.back')?.focus();
    return () => {
      if (lastWords.current && !isSending.current && path.value === openedAt) toast(lastWords.current, true);
    };
  }, []);

  async function doAndClose(fields: Fields, element: HTMLFormElement) {
    isSending.current = true;
    try {
      await does(fields, element);
    } catch (error) {
      lastWords.current = (error as Error).message;
      throw error;
    } finally {
      isSending.current = false;
    }
    close();
  }

  function close() {
    lastWords.current = undefined;
    if (isSending.current) stopResending();
    dialog.current?.close();
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      aria-describedby={will ? `${id}-will` : undefined}
      onCancel={close}
      onClose={onClose}
    >
      <h2 id={id}>{title}</h2>
      <Form {...form} does={doAndClose} onCancel={close}>
        {will && <div id={`${id}-will`}>{will}</div>}
        {children}
      </Form>
    </dialog>
  );
}
