import { afterAll, expect, it } from 'vitest';
import { spawnScript } from '../../../test/database.ts';
import { makePdf } from '../../../test/stand-ins/pdf.ts';
import { articlePage } from '../../../test/stand-ins/web.ts';
import { parseConfig } from '../../core/config.ts';
import { createLog } from '../../core/log.ts';
import { createReader } from './index.ts';
import { LIMITS, type Limits } from './limits.ts';

const SENTENCE = 'Salt marshes grow upward as fast as the tide brings them mud.';
const note = { name: 'marsh.txt', bytes: Buffer.from(SENTENCE) };
const paper = { name: 'marsh.pdf', bytes: makePdf({ pages: [SENTENCE] }) };

const newReader = (limits: Partial<Limits> = {}) =>
  createReader({ config: parseConfig({}), log: createLog('silent'), limits });
const reader = newReader();
afterAll(() => reader.close());

it('reads files side by side, and leaves the caller its bytes', async () => {
  const html = Buffer.from(articlePage({ title: 'Marshes', paragraphs: [SENTENCE] }));
  const files = [paper, note, { name: 'marsh.html', bytes: html }];
  const readings = await Promise.all(files.map((file) => reader.readFile(file)));
  expect(readings.map(({ text }) => text)).toEqual([SENTENCE, SENTENCE, SENTENCE]);
  expect(String(paper.bytes)).toMatch(/^%PDF/);
});

// In a process of its own, since other tests load the parsers. The debugger lists all that a thread has compiled.
it('loads no parser on the calling thread', async () => {
  const files = [paper.bytes, note.bytes, articlePage({ title: 'Marshes', paragraphs: [SENTENCE] })];
  const child = spawnScript(`
    const { Session } = await import('node:inspector/promises');
    const [{ createReader }, { parseConfig }, { createLog }] = await Promise.all(
      ['services/reading/index.js', 'core/config.js', 'core/log.js'].map(load),
    );
    const reader = createReader({ config: parseConfig({}), log: createLog('silent') });
    for (const file of ${JSON.stringify(files.map((file) => Buffer.from(file).toString('base64')))}) {
      console.log((await reader.readFile({ name: 'marsh', bytes: Buffer.from(file, 'base64') })).text);
    }
    await reader.close();
    const session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
    await session.post('Debugger.enable');`);
  expect(await child.exited).toBe(0);
  expect(child.output().split(SENTENCE)).toHaveLength(4);
  expect(child.output()).toContain('reading/threads');
  expect(child.output()).not.toMatch(/node_modules.(unpdf|linkedom|parse5|marked|@mozilla)/);
});

it('reads a PDF of 50 MB and 1,000 pages to its last page', async () => {
  const pages = Array.from({ length: 999 }, (_, at) => `Plot ${at + 2} rose by two millimetres that year.`);
  const bytes = makePdf({ pages: [{ scan: true, bytes: 50 * 2 ** 20 }, ...pages] });
  const reading = await reader.readFile({ name: 'survey.pdf', bytes });
  expect(reading).toMatchObject({ coverage: 'full', pageCount: 1000 });
  expect(reading.passages.at(-1)).toMatchObject({ page: 1000, text: pages.at(-1) });
});

it('refuses a file over the size limit', async () => {
  expect(
    await reader.readFile({ name: 'big.pdf', bytes: new Uint8Array(LIMITS.maxBytes + 1) }),
  ).toMatchObject({
    title: 'big.pdf',
    coverage: 'none',
    reason: 'it is larger than the limit of 64 MB',
  });
});

it('refuses a PDF over the page limit', async () => {
  const bytes = makePdf({ pages: Array(LIMITS.maxPages + 1).fill('') });
  const { reason } = await reader.readFile({ name: 'long.pdf', bytes });
  expect(reason).toBe('it has 2,001 pages, more than the limit of 2,000');
});

it('ends a parse that overruns its time, and goes on reading', async () => {
  const hasty = newReader({ pdfParseMs: 1 });
  const readings = await Promise.all([paper, paper, paper, note].map((file) => hasty.readFile(file)));
  await hasty.close();
  const tooSlow = 'reading it took more than 0.001 seconds';
  expect(readings.map(({ reason }) => reason)).toEqual([tooSlow, tooSlow, tooSlow, null]);
});

it('survives a source that uses up the memory of its thread', async () => {
  const cramped = newReader({ heapMb: 24 });
  const bytes = Buffer.from(`<html><body>${'<p><b>mud</b></p>'.repeat(300_000)}`);
  const { reason } = await cramped.readFile({ name: 'mud.html', bytes }).finally(cramped.close);
  expect(reason).toBe('reading it needs too much memory');
});

it('rejects when the caller gives up, or the reader is closed', async () => {
  const own = newReader();
  const caller = new AbortController();
  const [stopped, cutOff] = [own.readFile(paper, caller.signal), own.readFile(paper)];
  const outcomes = Promise.allSettled([stopped, cutOff]);
  caller.abort(new Error('Stopped'));
  await own.close();
  expect(await outcomes).toMatchObject([
    { reason: { message: 'Stopped' } },
    { reason: { name: 'AbortError' } },
  ]);
});
