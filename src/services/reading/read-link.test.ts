import iconv from 'iconv-lite';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { makePdf } from '../../../test/stand-ins/pdf.ts';
import { articlePage, startWeb, type WebStandIn } from '../../../test/stand-ins/web.ts';
import { parseConfig } from '../../core/config.ts';
import { createLog } from '../../core/log.ts';
import { parseLink } from '../links/index.ts';
import { createReader } from './index.ts';

const TITLE = 'Why Tides Come Twice';
const BODY =
  'The ocean bulges on both sides of the Earth, so every coast passes through two high tides a day.';
const ABSTRACT =
  'We measure the tide at forty harbours for a year, and find that the Moon explains most of it.';
const page = articlePage({ title: TITLE, paragraphs: [BODY] });
const pdf = makePdf({ title: TITLE, pages: [BODY] });

let site: WebStandIn;
let reader: ReturnType<typeof createReader>;
const newReader = () =>
  createReader({ config: parseConfig(site.env), log: createLog('silent'), limits: { arxivGapMs: 0 } });

beforeAll(async () => {
  site = await startWeb();
  reader = newReader();
});
beforeEach(() => {
  site.requests.length = 0;
});
afterAll(() => Promise.all([reader.close(), site.close()]));

function read(text: string, by = reader) {
  const link = parseLink(text);
  if (!link) throw new Error(`${text} is not a link`);
  return by.readLink(link);
}
const asked = () => site.requests.map(({ path }) => path);

const landingPage = (pdfPath: string) => `<html><head><title>Journal of Coasts</title>
  <meta name="citation_title" content="Tides at Forty Harbours"><meta name="citation_pdf_url" content="${pdfPath}">
  <meta name="citation_abstract" content="${ABSTRACT}"></head><body><p>${ABSTRACT}</p></body></html>`;

describe('a link is judged by its content', () => {
  it('reads a PDF at a path with no extension, whatever type it claims', async () => {
    const url = site.route('/download/7', { headers: { 'content-type': 'text/html' }, body: pdf });
    expect(await read(url)).toMatchObject({ title: TITLE, text: BODY, coverage: 'full', pageCount: 1 });
  });

  it('reads an article at a .pdf path', async () => {
    expect(await read(site.route('/page.pdf', page))).toMatchObject({ text: BODY, pageCount: null });
  });

  it('reports a waiting page at a .pdf path as unread, and does not take its title', async () => {
    const url = site.route('/paper.pdf', {
      headers: { 'content-type': 'application/pdf' },
      body: '<html><title>Preparing to download</title><body><p>Please wait while we fetch your file.</p>',
    });
    expect(await read(url)).toMatchObject({
      title: url.replace('http://', ''),
      coverage: 'none',
      reason: 'the site shows a waiting page',
      passages: [],
    });
  });

  it('uses the charset in the header', async () => {
    const body = iconv.encode('<html><body><p>Příliv přichází dvakrát denně.</p>', 'iso-8859-2');
    const url = site.route('/cs', { headers: { 'content-type': 'text/html; charset=ISO-8859-2' }, body });
    expect((await read(url)).text).toBe('Příliv přichází dvakrát denně.');
  });

  it('turns a failed download into a reason', async () => {
    expect(await read(site.url('/gone'))).toMatchObject({
      coverage: 'none',
      reason: 'the page was not found (HTTP 404)',
    });
  });
});

describe('a link that leads on', () => {
  const forwarding = (to: string) => `<html><head><meta http-equiv="refresh" content="0; url=${to}"></head>`;

  it('takes its identity from a permanent redirect only', async () => {
    const home = site.route('/tides', page);
    expect((await read(site.redirect('/moved', home, 301))).canonical?.url).toBe(home);
    expect(await read(site.redirect('/today', home, 302))).not.toHaveProperty('canonical');
  });

  it('follows a forwarding page, but not in circles', async () => {
    site.route('/there', page);
    expect((await read(site.route('/here', forwarding('/there')))).text).toBe(BODY);
    site.route('/pong', forwarding('/ping'));
    expect((await read(site.route('/ping', forwarding('/pong')))).reason).toMatch('keeps forwarding');
  });

  it('does not take the front page for a removed article', async () => {
    site.route('/', page);
    expect((await read(site.redirect('/posts/removed', '/', 301))).reason).toMatch('front page');
  });

  it('is held to the address guard when a page names the next address', async () => {
    const closed = await startWeb();
    const target = closed.route('/private.pdf', pdf);
    const forwarded = await read(site.route('/forward', forwarding(target)));
    const landed = await read(site.route('/landing', landingPage(target)));
    await closed.close();
    expect(forwarded.reason).toMatch('private or local address');
    expect(landed).toMatchObject({ coverage: 'abstract', reason: expect.stringMatching('private or local') });
    expect(closed.connections()).toBe(0);
  });
});

describe('arXiv', () => {
  const paper = { title: 'Tides & the Moon', abstract: ABSTRACT };
  const latexml = (paragraphs: number) => `<html><body><article class="ltx_document">
    <h1 class="ltx_title_document">${TITLE}</h1>${`<p>${BODY}</p>`.repeat(paragraphs)}</article></body></html>`;

  it('reads the HTML of the named version, in one request', async () => {
    site.addArxivPaper('2401.00001v2', { ...paper, html: latexml(40), pdf });
    expect(await read('2401.00001v2')).toMatchObject({ title: TITLE, coverage: 'full', pageCount: null });
    expect(asked()).toEqual(['/arxiv/html/2401.00001v2']);
  });

  it('reads the PDF where there is no HTML', async () => {
    site.addArxivPaper('hep-th/9901001', { ...paper, pdf });
    expect(await read('hep-th/9901001')).toMatchObject({ title: TITLE, text: BODY, pageCount: 1 });
    expect(asked()).toEqual(['/arxiv/html/hep-th/9901001', '/arxiv/pdf/hep-th/9901001']);
  });

  it('prefers the PDF to a stub of HTML, and asks for a title that the PDF lacks', async () => {
    site.addArxivPaper('2401.00002', {
      ...paper,
      html: latexml(1),
      pdf: makePdf({ pages: [BODY, ABSTRACT] }),
    });
    expect(await read('2401.00002')).toMatchObject({ title: paper.title, coverage: 'full', pageCount: 2 });
  });

  it('falls back to the abstract, and says why', async () => {
    site.addArxivPaper('2401.00003', paper);
    const reading = await read('2401.00003');
    expect(reading).toMatchObject({
      title: paper.title,
      coverage: 'abstract',
      reason: 'the PDF could not be read, since the page was not found (HTTP 404)',
      passages: [{ text: ABSTRACT, section: 'Abstract' }],
    });
    expect(asked()).toEqual([
      '/arxiv/html/2401.00003',
      '/arxiv/pdf/2401.00003',
      '/arxiv-api/query?id_list=2401.00003',
    ]);
  });

  it('says when there is no such paper', async () => {
    expect((await read('2401.99999')).reason).toBe('arXiv has no paper 2401.99999');
  });

  it('knows the paper behind a short link', async () => {
    site.addArxivPaper('2401.00004', { ...paper, html: latexml(40) });
    const reading = await read(site.redirect('/s/x1', 'https://arxiv.org/abs/2401.00004'));
    expect(reading).toMatchObject({ title: TITLE, canonical: { identity: 'arxiv:2401.00004' } });
  });

  it('leaves the site alone after a 429, and makes do with the API', async () => {
    site.addArxivPaper('2401.00005', { ...paper, pdf });
    site.route('/arxiv/html/2401.00005', { status: 429, headers: { 'retry-after': '600' } });
    const own = newReader();
    const reading = await read('2401.00005', own).finally(own.close);
    expect(reading).toMatchObject({
      coverage: 'abstract',
      reason: expect.stringMatching('too many requests'),
    });
    expect(asked()).toEqual(['/arxiv/html/2401.00005', '/arxiv-api/query?id_list=2401.00005']);
  });

  it('puts the requests of readings that run side by side into one queue', async () => {
    const events: string[] = [];
    const ids = ['2401.00006', '2401.00007', '2401.00008'];
    for (const id of ids) {
      site.route(`/arxiv/html/${id}`, async () => {
        events.push('asked');
        await new Promise((resolve) => setTimeout(resolve, 20));
        events.push('answered');
        return { body: latexml(40) };
      });
    }
    await Promise.all(ids.map((id) => read(id)));
    expect(events).toEqual(ids.flatMap(() => ['asked', 'answered']));
  });
});

describe('a DOI', () => {
  function register(doi: string, location: string, record: object = {}) {
    site.route(`/doi/${doi}`, ({ headers }) =>
      headers.accept?.includes('json')
        ? { body: JSON.stringify(record) }
        : { status: 301, headers: { location } },
    );
    return doi;
  }

  it("reads the publisher's PDF under the landing page's title, and stays a DOI", async () => {
    site.route('/journal/1.pdf', pdf);
    const reading = await read(register('10.1234/one', site.route('/journal/1', landingPage('1.pdf'))));
    expect(reading).toMatchObject({ title: 'Tides at Forty Harbours', text: BODY, coverage: 'full' });
    expect(reading).not.toHaveProperty('canonical');
  });

  it('keeps to the abstract when the PDF is withheld', async () => {
    site.route('/journal/2.pdf', { status: 402 });
    const reading = await read(register('10.1234/two', site.route('/journal/2', landingPage('2.pdf'))));
    expect(reading).toMatchObject({ coverage: 'abstract', reason: expect.stringMatching('paywall') });
    expect(reading.passages.map(({ text }) => text)).toEqual([ABSTRACT]);
  });

  it('falls back on its own record when the publisher refuses', async () => {
    const record = { title: 'Tides <i>in situ</i>', abstract: `<jats:p>${ABSTRACT}</jats:p>` };
    const reading = await read(register('10.1234/three', site.route('/journal/3', { status: 403 }), record));
    expect(reading).toMatchObject({
      title: 'Tides in situ',
      coverage: 'abstract',
      reason: 'the site refuses access (HTTP 403)',
      passages: [{ text: ABSTRACT }],
    });
  });

  it('is unread when nobody knows it', async () => {
    expect(await read('10.1234/none')).toMatchObject({ title: 'doi:10.1234/none', coverage: 'none' });
  });
});
