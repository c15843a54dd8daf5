import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { extract } from './extract.ts';
import { LIMITS } from './limits.ts';

const read = async (name: string, content: string | Uint8Array, limits = LIMITS) =>
  (await extract({ name, bytes: Buffer.from(content) }, limits)).reading;

const MARKDOWN = `# Café tides

The **Moon** pulls the [ocean](https://example.org/ocean)
into two bulges.

## Neap tides

- They are “weak”.
- They come twice a month.
`;

describe('Markdown', () => {
  it.each([
    ['as typed', MARKDOWN],
    ['by Notepad', `\uFEFF${MARKDOWN.replaceAll('\n', '\r\n')}`],
    ['with old Mac line ends', MARKDOWN.replaceAll('\n', '\r')],
    ['by PowerShell', iconv.encode(MARKDOWN, 'utf-16le', { addBOM: true })],
    ['in Windows-1252', iconv.encode(MARKDOWN, 'windows-1252')],
    ['with decomposed accents', MARKDOWN.normalize('NFD')],
    ['with stray zero bytes', MARKDOWN.replace('pulls', 'pu\0lls')],
    ['with no-break spaces', MARKDOWN.replaceAll(' ', '\u00A0')],
    ["with a terminal's colour codes", MARKDOWN.replace(/^-.*/gm, '\x1B[32m$&\x1B[0m')],
    ['with empty lines around it', `\n\n${MARKDOWN}\n\n`],
  ])('reads the same when saved %s', async (_, content) => {
    expect(await read('tides.md', content)).toMatchObject({
      title: 'Café tides',
      coverage: 'full',
      passages: [
        { section: null, text: 'The Moon pulls the ocean into two bulges.' },
        { section: 'Neap tides', text: '- They are “weak”.\n\n- They come twice a month.' },
      ],
    });
  });

  it('is recognised under another name', async () => {
    expect((await read('message.txt', MARKDOWN)).title).toBe('Café tides');
  });

  it.each(['---\ntags: [sea]\ntitle: "Tides: a primer"\n---', "+++\ntitle = 'Tides: a primer'\n+++"])(
    'takes the title from front matter, which is no part of the text (%#)',
    async (frontMatter) => {
      expect(await read('a.md', `${frontMatter}\nWater rises.`)).toMatchObject({
        title: 'Tides: a primer',
        text: 'Water rises.',
      });
    },
  );

  it('keeps maths, code, wiki links, footnotes and angle brackets', async () => {
    const source = 'So $a_1 * b_2 * c$ holds for List<Tide> in [[Sea|the sea]].[^1]\n\n[^1]: Mostly.';
    const { text } = await read('a.md', `${source}\n\n\`\`\`py\nif high: \n    wait()\n\`\`\``);
    expect(text).toBe(
      'So $a_1 * b_2 * c$ holds for List<Tide> in the sea.[1]\n\n[1]: Mostly.\n\nif high:\n    wait()',
    );
  });

  it('reads an outline that is nothing but headings', async () => {
    expect((await read('a.md', '## Ebb\n## Flood')).passages).toMatchObject([{ text: 'Ebb\n\nFlood' }]);
  });
});

describe('plain text', () => {
  it('joins wrapped lines, and leaves lists as they are', async () => {
    const wrapped =
      'The tide gauge at the harbour mouth has been read every\nmorning since the pier was built.';
    expect(await read('gauge.txt', `${wrapped}\n\n1. Read it\n2. Note it\n`)).toMatchObject({
      title: 'gauge.txt',
      text: `${wrapped.replace('\n', ' ')}\n\n1. Read it\n2. Note it`,
    });
  });

  it('takes a first line that stands alone for the title', async () => {
    expect(await read('a.txt', 'Reading the gauge\n\nLook at the waterline.')).toMatchObject({
      title: 'Reading the gauge',
      text: 'Look at the waterline.',
    });
    expect((await read('a.txt', 'Dear Ann,\n\nLook at the waterline.')).title).toBe('a.txt');
  });

  it('does not take a note about PDFs for one', async () => {
    expect((await read('a.txt', 'Such files begin with %PDF-1.7 and a comment.')).coverage).toBe('full');
  });

  it('is refused above the limit on text', async () => {
    const { reason } = await read('a.txt', 'tide '.repeat(300), { ...LIMITS, maxCharacters: 1000 });
    expect(reason).toBe('it has more text than the limit of 1,000 characters');
  });
});

it.each([
  ['an empty file', ' \n', 'it is empty'],
  ['a Word file', Buffer.from('PK\x03\x04\x14\0[Content_Types].xml', 'latin1'), 'save it as a PDF first'],
  ['an archive', gzipSync('Tides'), 'unpack it first'],
  ['a picture', Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), 'it is an image'],
  ['noise', Uint8Array.from({ length: 999 }, (_, at) => (at * 37) % 256), 'not a PDF, a web page or text'],
])('says why %s is unread, whatever its name', async (_, content, reason) => {
  expect(await read('paper.pdf', content)).toMatchObject({
    coverage: 'none',
    reason: expect.stringContaining(reason),
    text: '',
  });
});
