// Only `editor.tsx` imports this, on demand, so that no other screen has to load CodeMirror.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { pythonLanguage } from '@codemirror/lang-python';
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from '@codemirror/language';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const SYNTAX = {
  javascript: [javascriptLanguage, indentUnit.of('  ')],
  python: [pythonLanguage, indentUnit.of('    ')],
};

/** The site's own colours, which follow light and dark. */
const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--accent)', fontWeight: '600' },
  { tag: [tags.string, tags.regexp], color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warm)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: '700' },
]);

const LOOK = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'inherit' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { borderColor: 'var(--line)', background: 'var(--sunk)', color: 'var(--muted)' },
  '.faulty': { background: 'var(--bad-wash)', boxShadow: 'inset 3px 0 var(--bad)' },
});

const markLineAt = StateEffect.define<number | null>();
/** The mark moves with its line, until the next one is set. */
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const start = effects.find((effect) => effect.is(markLineAt))?.value;
    if (start === undefined) return marks.map(changes);
    return start === null
      ? Decoration.none
      : Decoration.set(Decoration.line({ class: 'faulty' }).range(start));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Left to itself, Chrome gives text that replaces coloured text an inline style, which the page's policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

interface Setup {
  language: keyof typeof SYNTAX;
  label: string;
  code: string;
  onCode(code: string): void;
}

export type CodeView = ReturnType<typeof openEditor>;

export function openEditor(host: HTMLElement, { language, label, code, onCode }: Setup) {
  let isShowing = false;
  // The page's policy forbids style elements. In a shadow root, CodeMirror needs none.
  const root = host.attachShadow({ mode: 'open' });
  const view = new EditorView({
    parent: root,
    root,
    doc: code,
    extensions: [
      SYNTAX[language],
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(COLOURS),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      LOOK,
      faultyLine,
      typingOverSelection,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !isShowing) onCode(state.doc.toString());
      }),
    ],
  });
  return {
    show(text: string): void {
      if (view.state.doc.eq(view.state.toText(text))) return;
      isShowing = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      isShowing = false;
    },
    mark(line: number | undefined): void {
      const { doc } = view.state;
      const start = line ? doc.line(Math.min(line, doc.lines)).from : null;
      view.dispatch({ effects: markLineAt.of(start) });
      if (start !== null) view.dispatch({ effects: EditorView.scrollIntoView(start) });
    },
    close: () => view.destroy(),
  };
}
