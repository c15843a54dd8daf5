import { describe, expect, it } from 'vitest';
import { makePdf, type PdfOptions, type PlacedText } from '../../../../test/stand-ins/pdf.ts';
import { extract } from '../extract.ts';
import { LIMITS } from '../limits.ts';

const readBytes = async (bytes: Uint8Array) =>
  (await extract({ name: 'marsh.pdf', bytes: new Uint8Array(bytes) }, LIMITS)).reading;
const read = (options: PdfOptions) => readBytes(makePdf(options));

const column = (lines: string[], { x = 72, y = 120, size = 10 } = {}): PlacedText[] =>
  lines.map((text, at) => ({ text, x, y: y + at * size * 1.2, size }));
const heading = (text: string, y: number): PlacedText => ({ text, x: 72, y, size: 13, bold: true });

const LEFT = [
  'A salt marsh is a meadow that the sea floods',
  'twice a day. Its grasses slow the water, and',
  'the mud that the water carries then settles',
  'between their stems, so that the ground rises',
  'by a few millimetres in every year for as long',
  'as the river keeps bringing mud, and as long as',
];
const RIGHT = [
  'the sea does not rise any faster than that. If',
  'it does, the grasses drown, their roots let go',
  'of the soil, and the creeks grow wider until',
  'nothing is left of the meadow but a mudflat,',
  'which no longer shelters the coast behind it',
  'from the storms that come with every winter.',
];
const PARAGRAPH = [...LEFT, ...RIGHT].join(' ');

describe('reading order', () => {
  const [left, right] = [column(LEFT), column(RIGHT, { x: 320 })];

  it.each([
    ['one column after the other', [...left, ...right]],
    ['the right column first', [...right, ...left]],
    ['a line of each in turn', [...left, ...right].sort((a, b) => a.y - b.y)],
  ])('follows two columns in a file that draws %s', async (_, page) => {
    expect((await read({ pages: [page] })).text).toBe(PARAGRAPH);
  });

  it('keeps a paragraph whole over a page break, while each passage knows its page', async () => {
    const { text, passages } = await read({ pages: [column(LEFT), column(RIGHT)] });
    expect(text).toBe(PARAGRAPH);
    expect(passages).toMatchObject([
      { page: 1, text: LEFT.join(' ') },
      { page: 2, text: RIGHT.join(' ') },
    ]);
  });

  it('counts blank pages, and carries a section over to the next page', async () => {
    const pages = [`# 1 Growth\n${PARAGRAPH}`, '', `${PARAGRAPH}\n# A Proofs\n${PARAGRAPH}`];
    expect(await read({ title: 'Salt Marshes', pages })).toMatchObject({
      coverage: 'full',
      pageCount: 3,
      passages: [
        { page: 1, section: '1 Growth' },
        { page: 3, section: '1 Growth' },
        { page: 3, section: 'A Proofs' },
      ],
    });
  });
});

describe('cleaning', () => {
  it.each([
    ['sedi-', 'ment', 'sediment'],
    ['long-', 'term', 'long-term'],
    ['pre-', 'Roman', 'pre-Roman'],
    ['just-', 'in-time', 'just-in-time'],
    ['Spar-', 'tina', 'Spartina'],
    ['low-', 'and high-tide', 'low- and high-tide'],
  ])('joins %s and %s at a line end', async (end, start, joined) => {
    const lines = [`The survey of the northern marsh covered ${end}`, `${start} plots as well.`];
    expect((await read({ pages: [column(lines)] })).text).toContain(`covered ${joined} plots`);
  });

  it('lets the rest of the document decide about a hyphen', async () => {
    const lines = ['A mud-flat is bare, and we walked across the mud-', 'flat at noon.'];
    expect((await read({ pages: [column(lines)] })).text).toContain('the mud-flat at noon');
  });

  it('drops running heads and page numbers, also inside a sentence', async () => {
    const pages = [LEFT, RIGHT, LEFT, RIGHT].map((lines, at) => [
      { text: 'Journal of Coasts, volume 12', x: 72, y: 50, size: 9 },
      ...column(lines),
      { text: `${341 + at}`, x: 290, y: 800 },
    ]);
    expect((await read({ pages })).text).toBe(`${PARAGRAPH}\n\n${PARAGRAPH}`);
  });

  it('stores no U+0000, and restores a ligature that arrived as one', async () => {
    const pages = ['The marsh ¤oods at night.¤'];
    const reading = await read({ metadataTitle: 'Salt\0 Marshes', pages, unmapped: '¤' });
    expect(reading).toMatchObject({ title: 'Salt Marshes', text: 'The marsh floods at night.' });
  });
});

describe('notes and tables', () => {
  it('keeps a footnote out of the running text, in the section that bears its mark', async () => {
    const page = [
      heading('1 Growth', 96),
      ...column([...LEFT, ...RIGHT.slice(0, -1), 'from storms.']),
      { text: '1', x: 127.6, y: 248, size: 7 },
      heading('References', 300),
      ...column(['Reed, Ann. 2001. Mud and meadows. Journal of Coasts, volume 12.'], { y: 324 }),
      { text: '1', x: 72, y: 757, size: 6 },
      { text: 'And from spring tides.', x: 75.4, y: 760, size: 8 },
    ];
    expect((await read({ pages: [page] })).passages).toMatchObject([
      { section: '1 Growth', text: expect.stringMatching(/storms\.\[1\]$/) },
      { section: 'References', text: expect.stringMatching(/volume 12\.$/) },
      { section: '1 Growth', text: '[1]And from spring tides.' },
    ]);
  });

  it('keeps a table with its caption and note, in the section that cites it', async () => {
    const cells = [...column(['Site', 'North†', 'South']), ...column(['Rise', '3 mm', '5 mm'], { x: 200 })];
    const table = [
      ...cells.sort((a, b) => a.y - b.y),
      { text: 'Table 1: Rise in one year.', x: 72, y: 175 },
      { text: '†Grazed by sheep.', x: 72, y: 192, size: 8 },
      { text: 'Tern, Bo. 2003. Creeks and their banks. Journal of Coasts, volume 14.', x: 72, y: 240 },
    ];
    const first = `# 1 Growth\n${PARAGRAPH} See Table 1.\n# References\nReed, Ann. 2001. Mud and meadows.`;
    expect((await read({ pages: [first, table] })).passages.slice(-2)).toEqual([
      {
        page: 2,
        section: '1 Growth',
        text: 'Site | Rise\nNorth† | 3 mm\nSouth | 5 mm\n\nTable 1: Rise in one year.\n\n†Grazed by sheep.',
      },
      { page: 2, section: 'References', text: table.at(-1)?.text },
    ]);
  });
});

it.each([
  ['the print, over what a program left', 'Salt Marshes', 'Microsoft Word - draft3.docx', 'Salt Marshes'],
  ["the print, over a template's", 'Salt Marshes', 'Instructions for Authors', 'Salt Marshes'],
  ['the metadata, where none is printed', undefined, 'Salt Marshes', 'Salt Marshes'],
  ['the name of the file, as a last resort', undefined, 'untitled', 'marsh.pdf'],
])('takes its title from %s', async (_, title, metadataTitle, expected) => {
  expect(await read({ title, metadataTitle, pages: [PARAGRAPH] })).toMatchObject({
    title: expected,
    text: PARAGRAPH,
  });
});

describe('what cannot be read', () => {
  const whole = makePdf({ pages: [PARAGRAPH, PARAGRAPH] });
  const stamped = { scan: true as const, over: 'Digitised by the harbour library' };

  it.each([
    ['locked with a password', makePdf({ pages: [PARAGRAPH], locked: true })],
    ['a scan with no text', makePdf({ pages: [{ scan: true }] })],
    ['a scan with no text', makePdf({ pages: [stamped, stamped] })],
    ['cut off', whole.subarray(0, whole.length / 2)],
    ['damaged', Buffer.from('%PDF-1.4\nnothing of use\n%%EOF\n')],
  ])('says that the PDF is %s (%#)', async (reason, bytes) => {
    expect(await readBytes(bytes)).toMatchObject({
      coverage: 'none',
      reason: expect.stringContaining(`the PDF is ${reason}`),
      passages: [],
    });
  });

  it('does not pass over text whose font needs a character map', async () => {
    const chinese = { text: 'oa', x: 72, y: 400, chinese: true };
    const reason = expect.stringContaining('Chinese, Japanese or Korean');
    expect(await read({ pages: [[chinese]] })).toMatchObject({ coverage: 'none', reason });
    expect(await read({ pages: [PARAGRAPH, [chinese]] })).toMatchObject({ coverage: 'partial', reason });
  });

  it('reads the rest of a PDF that is scanned in part', async () => {
    expect(await read({ pages: [{ scan: true }, PARAGRAPH, { scan: true }] })).toMatchObject({
      coverage: 'partial',
      reason: '2 of its 3 pages are pictures with no text in them',
      passages: [{ page: 2, text: PARAGRAPH }],
    });
  });
});
