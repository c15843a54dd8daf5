import { readFileSync } from 'node:fs';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { dataPath } from '../../../test/data.ts';
import { splitMarkdown } from './split.ts';

const LIMIT = 200;
const examples = JSON.parse(readFileSync(dataPath('commonmark', 'spec.json'), 'utf8'));

/** The example after ever more text, so that cuts fall all over it. */
function* shifted(markdown: string) {
  for (let lead = 100; lead < LIMIT; lead += 3) yield `${'x'.repeat(lead)}\n\n${markdown}`;
}

test('every CommonMark example keeps its text and fits, wherever the cut falls', () => {
  const withoutFences = (text: string) => text.replace(/(`{3,}|~{3,})[ \t]*[\w+#.-]*|[\s`~]/g, '');
  expect(examples.length).toBeGreaterThan(600);
  for (const { markdown, example } of examples) {
    for (const text of shifted(markdown)) {
      const parts = splitMarkdown(text, LIMIT);
      expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(LIMIT);
      expect(parts.map(withoutFences).join(''), `example ${example}`).toBe(withoutFences(text));
    }
  }
});

test('what CommonMark’s fence examples show as code is still code after a cut', () => {
  const codeIn = (text: string) =>
    marked.lexer(text).flatMap((token) => (token.type === 'code' ? (token.text.match(/\S+/g) ?? []) : []));
  const fenced = examples.filter(({ section }) => section === 'Fenced code blocks');
  expect(fenced.length).toBeGreaterThan(20);
  for (const { markdown, example } of fenced) {
    for (const text of shifted(markdown)) {
      expect(splitMarkdown(text, LIMIT).flatMap(codeIn), `example ${example}`).toEqual(codeIn(text));
    }
  }
});
