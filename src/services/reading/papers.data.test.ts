import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { dataPath } from '../../../test/data.ts';
import type { Reading } from '../../core/reading.ts';
import { parseEntry } from '../arxiv/atom.ts';
import { extract } from './extract.ts';
import { LIMITS } from './limits.ts';

const bytesOf = (name: string) => new Uint8Array(readFileSync(dataPath('papers', name)));
const read = async (name: string, bytes = bytesOf(name)) => (await extract({ name, bytes }, LIMITS)).reading;
const passageWith = ({ passages }: Reading, words: string) =>
  passages.find(({ text }) => text.includes(words));

const manifest: { file: string; title?: string; pages?: number }[] = readFileSync(
  dataPath('papers', 'manifest.jsonl'),
  'utf8',
)
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

it.each(manifest.filter(({ pages }) => pages))(
  'reads every page of $file',
  async ({ file, title, pages = 0 }) => {
    const reading = await read(file);
    expect(reading).toMatchObject({ title: title ?? file, coverage: 'full', pageCount: pages });
    expect([...new Set(reading.passages.map(({ page }) => page))]).toEqual(
      Array.from({ length: pages }, (_, at) => at + 1),
    );
    // A ligature left as one character would defeat a search.
    expect(reading.text).not.toMatch(/[\uFB00-\uFB06]/u);
  },
);

describe('a conference paper in two columns', () => {
  const FILE = '2020.acl-main.447.pdf';
  let paper: Reading;
  beforeAll(async () => {
    paper = await read(FILE);
  });

  it('has its sections in order, with the appendices after the references', () => {
    const labels = new Set(paper.passages.flatMap(({ section }) => section?.split(' ', 1) ?? []));
    expect([...labels].join(' ')).toBe(
      'Abstract 1 2 2.1 2.2 2.3 2.4 2.5 2.6 3 4 5 6 7 8 Acknowledgements References A B C D E F',
    );
  });

  it("has neither page numbers nor the publisher's stamp", () => {
    expect(paper.text).not.toMatch(/\b49(69|7\d|8[0-3])\b|July 5 - 10/);
  });

  it('follows a sentence past footnotes, a table and a page break', () => {
    expect(paper.text).toContain('majority voting to select canonical');
    expect(paper.text).toContain('for detecting inline citations');
    expect(paper.text).not.toMatch(/\p{L}-\n/u);
  });

  it("keeps a table's note out of the paragraph below it", () => {
    expect(passageWith(paper, '†Saier')?.text).not.toContain('Yet, existing');
  });

  it.each([
    ['[19]The Kaggle', 9, '8'],
    ['[20]Used', 13, 'B'],
    ['Table 5:', 6, '5'],
    ['Figure 4:', 14, 'F'],
    ['Xiao Yu', 12, 'References'],
  ])('places "%s" on page %i, in section %s', (words, page, label) => {
    expect(passageWith(paper, words)).toMatchObject({ page, section: expect.stringMatching(`^${label}\\b`) });
  });

  it('keeps a fraction a fraction', () => {
    expect(paper.text).toContain('(2 × J × C)/(J + C)');
  });

  it.each([0.1, 0.5, 0.9])('is not passed off as whole when cut to %d of its length', async (share) => {
    const bytes = bytesOf(FILE);
    expect((await read(FILE, bytes.slice(0, bytes.length * share))).reason).toMatch('cut off');
  });
});

it("reads arXiv's abstract page as an abstract", async () => {
  expect(await read('arxiv-abs-1902.02534.html')).toMatchObject({
    title: expect.stringMatching(/^Crowdsourcing open citations/),
    coverage: 'abstract',
    passages: [{ section: 'Abstract', text: expect.stringMatching(/^In this paper.*Index\.$/) }],
  });
});

it("keeps the equations and cross-references of arXiv's HTML", async () => {
  expect((await read('arxiv-equation-tables.fragment.html')).text).toContain('\\frac{QK^{T}}{\\sqrt{d_{k}}}');
  expect((await read('arxiv-cross-references.fragment.html')).text).toContain('in Section 3.2.');
});

it("reads a recorded answer of arXiv's API", () => {
  const entry = parseEntry(
    readFileSync(dataPath('feeds', 'arxiv-api-id_astro-ph_0601001_s0_m100.atom'), 'utf8'),
  );
  expect(entry?.title).toMatch(/^Frequency of Hot Jupiters/);
  expect(entry?.abstract.length).toBeGreaterThan(300);
});
