import fc from 'fast-check';

// Generated Markdown and cards, for property tests.

export const GRAPHEMES = ['😀', '👩‍👩‍👧‍👦', '🇩🇪', '👍🏽', 'e\u0301', '1️⃣', 'क्षि', '𝒳'];

const repeated = (piece: fc.Arbitrary<string>, max: number) =>
  fc.tuple(piece, fc.integer({ min: 1, max })).map(([text, times]) => text.repeat(times));
const joined = (piece: fc.Arbitrary<string>, separator: string, maxLength: number) =>
  fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(separator));

const word = fc.constantFrom(
  ...['attention', 'is', 'not', 'enough.', 'Why?', '**bold**', '`code`', 'a_b', '注意力。', '@everyone'],
  ...['https://example.org/a_b', ...GRAPHEMES],
);
const line = fc.oneof(
  { weight: 6, arbitrary: joined(word, ' ', 12) },
  {
    weight: 2,
    arbitrary: repeated(
      joined(word, ' ', 6).map((words) => `${words} `),
      40,
    ),
  },
  { weight: 1, arbitrary: repeated(word, 250) },
);
const code = fc
  .tuple(fc.constantFrom('```', '~~~', '````'), fc.constantFrom('', 'ts', 'c++'), joined(line, '\n  ', 12))
  .map(([marker, language, lines]) => `${marker}${language}\nstart ${lines}\n${marker}`);
const block = fc.oneof(
  line.map((text) => `Text ${text}`),
  joined(
    line.map((text) => `- item ${text}`),
    '\n',
    4,
  ),
  code,
);

/** Well-formed, as a model writes it. */
export const markdown = joined(block, '\n\n', 8);

/** Runs of whatever is awkward to cut: fence marks, white space, escapes and long graphemes. */
export const noise = (maxRun: number) => {
  const atom = fc.constantFrom(
    ...[
      '`',
      '```',
      '~~~',
      '```js\n',
      '\n```\n',
      '- ```',
      '\n',
      '\r\n',
      ' ',
      '\t',
      '*',
      '\\',
      'x',
      'ab ',
      '. ',
    ],
    ...GRAPHEMES,
  );
  return joined(fc.oneof(atom, atom, repeated(atom, maxRun)), '', 24);
};

const text = fc.oneof(line, noise(40));
const button = fc.record({ label: text, opensForm: fc.boolean() });

export const card = fc.record(
  {
    title: text,
    url: fc.constantFrom('https://example.org/a b|c', 'http://localhost/x', 'file:///a', 'no address'),
    body: fc.oneof(markdown, noise(900)),
    fields: fc.array(fc.record({ name: text, value: fc.oneof(text, code) }), { maxLength: 30 }),
    note: text,
    buttons: fc
      .array(button, { maxLength: 30, size: 'max' })
      .map((buttons) => buttons.map((rest, index) => ({ ...rest, id: `b:${index}` }))),
    preview: fc.boolean(),
  },
  { requiredKeys: [] },
);
