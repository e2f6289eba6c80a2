import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/lib/package-file.js';

const FILES = { Card: 'card', Deck: 'deck', PlayerDeck: 'player-deck' };
const read = (path) => readFileSync(packageFile(path), 'utf8');
const [, diagram] = /```mermaid\n([^`]+)```/.exec(read('docs/war.md'));

function membersInSource(className) {
  const source = ts.createSourceFile(
    '',
    read(`src/games/war/${FILES[className]}.ts`),
    ts.ScriptTarget.Latest,
    true,
  );
  return source.statements.find(ts.isClassDeclaration).members;
}

/** A member as the diagram writes it, such as `+remove(card: Card) boolean`. */
function inUml(member, className) {
  const typeOf = (node) => node.type?.getText().replace('readonly ', '');
  const name = member.name?.getText() ?? className;
  const head = name.startsWith('#') ? `-${name.slice(1)}` : `+${name}`;
  if (ts.isPropertyDeclaration(member)) return `${head}: ${typeOf(member)}`;
  const accessor = ts.isGetAccessor(member) ? 'get ' : ts.isSetAccessor(member) ? 'set ' : '';
  const parameters = member.parameters.map(
    (parameter) => `${parameter.name.getText()}: ${typeOf(parameter)}`,
  );
  return `${head[0]}${accessor}${head.slice(1)}(${parameters.join(', ')}) ${typeOf(member) ?? ''}`.trim();
}

test('the diagram has the three classes and no others', () => {
  expect([...diagram.matchAll(/^ *class (\w+)/gm)].map(([, name]) => name)).toEqual(Object.keys(FILES));
});

test.each(Object.keys(FILES))(
  'the diagram shows every member of %s, with its visibility and types',
  (name) => {
    const [, body] = new RegExp(`class ${name} \\{([^}]+)\\}`).exec(diagram);
    expect(body.trim().split(/\n */)).toEqual(membersInSource(name).map((member) => inUml(member, name)));
  },
);

test('each field that holds cards is an association', () => {
  const fields = Object.keys(FILES).flatMap((name) =>
    membersInSource(name)
      .filter((member) => ts.isPropertyDeclaration(member) && member.type.getText() === 'Card[]')
      .map((member) => `${name} "0..1" o--> "0..52" Card : ${member.name.getText().slice(1)}`),
  );
  expect(diagram.match(/\w+ .*--.*/g)).toEqual(fields);
});
