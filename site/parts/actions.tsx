import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { toast } from '../lib/toast.js';
import { useAction } from '../lib/use-action.js';
import type { Parent } from './page.js';

type Look = 'primary' | 'danger' | 'plain';

/** A button that changes something. While busy it is not `disabled`, which would take the focus away. */
export function Act({
  does,
  look,
  disabled,
  children,
}: Parent & { does(): unknown; look?: Look; disabled?: boolean }) {
  const { run, isBusy } = useAction((message) => toast(message, true));
  return (
    <button type="button" class={look} disabled={disabled} aria-busy={isBusy} onClick={() => run(does)}>
      {children}
    </button>
  );
}

/** A form's values by name. One that is empty is missing. */
export type Fields = Record<string, string | undefined>;

interface FormProps extends Parent {
  submit: string;
  look?: Look;
  does(fields: Fields, form: HTMLFormElement): unknown;
  onCancel?(): void;
}

/** What was typed stays after a refusal, which is shown above the button. */
export function Form({ submit, look = 'primary', does, onCancel, children }: FormProps) {
  const [problem, setProblem] = useState('');
  const { run, isBusy } = useAction(setProblem);

  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const given = [...new FormData(form)].filter(([, value]) => value !== '');
    setProblem('');
    run(() => does(Object.fromEntries(given) as Fields, form));
  }

  return (
    <form onSubmit={onSubmit}>
      {children}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="row">
        <button type="submit" class={look} aria-busy={isBusy}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Back
          </button>
        )}
      </div>
    </form>
  );
}

interface AskProps extends Omit<FormProps, 'onCancel' | 'submit'> {
  label: string;
  title: string;
  submit?: string;
}

/** A button that first asks, in a dialog: for more, or whether one is sure. */
export function Ask({ label, title, submit = label, look, does, children }: AskProps) {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), [isOpen]);

  async function doAndClose(fields: Fields, form: HTMLFormElement) {
    await does(fields, form);
    close();
  }

  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <dialog ref={dialog} aria-labelledby={titleId} onClose={() => setOpen(false)}>
          <h2 id={titleId}>{title}</h2>
          <Form submit={submit} look={look} does={doAndClose} onCancel={close}>
            {children}
          </Form>
        </dialog>
      )}
    </>
  );
}
