import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Script } from '../../lib/languages.js';
import { useData } from '../../lib/use-data.js';
import { Loaded } from '../../parts/page.js';
import type { CodeView, openEditor } from './codemirror.js';

interface EditorProps {
  language: Script;
  code: string;
  onCode(code: string): void;
  /** Each new one marks the line that it names. */
  fault: { text: string } | undefined;
}

const LINE = /\((?:near )?line (\d+)\)/g;

async function loadCodeMirror() {
  try {
    return await import('./codemirror.js');
  } catch {
    throw new Error('The editor could not be loaded. Reload the page: your draft is kept.');
  }
}

export function Editor(props: EditorProps) {
  return (
    <Loaded data={useData(loadCodeMirror, [], { isFixed: true })}>
      {({ openEditor: open }) => <Mounted key={props.language} open={open} {...props} />}
    </Loaded>
  );
}

function Mounted({ open, language, code, onCode, fault }: EditorProps & { open: typeof openEditor }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<CodeView>(undefined);
  useLayoutEffect(() => {
    view.current = open(host.current as HTMLElement, { language, label: 'Your bot', code, onCode });
    return view.current.close;
  }, []);
  useLayoutEffect(() => view.current?.show(code), [code]);
  // The bot's own message comes first, and could name a line too.
  useLayoutEffect(
    () => view.current?.mark(Number([...(fault?.text ?? '').matchAll(LINE)].at(-1)?.[1])),
    [fault],
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only keeps the editor's arrow keys from stepping the replay.
    <div ref={host} class="editor" onKeyDown={(event) => event.stopPropagation()} />
  );
}
