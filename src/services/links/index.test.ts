import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arxivIdOf, findLinks, nameOfLink, parseLink } from './index.ts';

const identityOf = (text: string) => parseLink(text)?.identity ?? null;

function linkOf(text: string) {
  const link = parseLink(text);
  if (!link) throw new Error(`${text} is not a link`);
  return link;
}

describe('arXiv papers', () => {
  it.each([
    '2301.04567',
    '2301.04567v2',
    'arXiv:2301.04567',
    'arxiv 2301.04567',
    'arXiv:2301.04567v3 [cs.CL]',
    'arxiv.org/abs/2301.04567',
    'http://www.arxiv.org/abs/2301.04567v2?context=cs',
    'https://export.arxiv.org/abs/2301.04567/',
    'https://arxiv.org/pdf/2301.04567',
    'https://arxiv.org/pdf/2301.04567v2.pdf#page=3',
    'https://arxiv.org/html/2301.04567v1#S2',
    'https://huggingface.co/papers/2301.04567',
    'https://ar5iv.labs.arxiv.org/html/2301.04567',
    'https://doi.org/10.48550/arXiv.2301.04567',
    '<https://arxiv.org/abs/2301.04567>.',
  ])('knows the paper in %s', (text) => {
    expect(identityOf(text)).toBe('arxiv:2301.04567');
  });

  it('keeps the same digits in two archives apart', () => {
    expect(identityOf('hep-th/9901001')).toBe('arxiv:hep-th/9901001');
    expect(identityOf('https://arxiv.org/pdf/hep-ph/9901001v2.pdf')).toBe('arxiv:hep-ph/9901001');
  });

  it('ignores the subject class of an old id', () => {
    expect(identityOf('arXiv:math.GT/0309136')).toBe('arxiv:math/0309136');
  });

  it('asks for the version that the user named', () => {
    expect(arxivIdOf(linkOf('https://arxiv.org/pdf/2301.04567v2'))).toBe('2301.04567v2');
    expect(arxivIdOf(linkOf('solv-int/9901001'))).toBe('solv-int/9901001');
    expect(arxivIdOf(linkOf('https://example.org/v2'))).toBeNull();
  });

  it('does not let another site pose as a paper', () => {
    expect(identityOf('https://notarxiv.org/abs/2301.04567')).toBe('url:notarxiv.org/abs/2301.04567');
    expect(identityOf('https://example.org/doi/10.1234/abc')).toBe('url:example.org/doi/10.1234/abc');
  });
});

describe('DOIs', () => {
  it.each([
    '10.1145/1234567.ABC',
    'doi:10.1145/1234567.abc',
    'DOI: 10.1145/1234567.abc.',
    'https://doi.org/10.1145/1234567.abc',
    'http://dx.doi.org/10.1145%2F1234567.abc',
    'https://dl.acm.org/doi/pdf/10.1145/1234567.abc',
  ])('knows the DOI in %s', (text) => {
    expect(identityOf(text)).toBe('doi:10.1145/1234567.abc');
  });

  it('keeps brackets that are part of the DOI', () => {
    expect(identityOf('(10.1016/S0000-0000(99)00001-2)')).toBe('doi:10.1016/s0000-0000(99)00001-2');
  });
});

describe('web addresses', () => {
  it.each([
    'https://example.org/notes/tides',
    'https://example.org/notes/tides/',
    'http://WWW.Example.org/notes/tides#moon',
    'https://example.org:443/notes/%74ides',
    'https://example.org/notes/tides?utm_source=feed&utm_medium=mail&fbclid=1',
    '<https://example.org/notes/tides>',
    'https://example.org/notes/tides.',
    '(https://example.org/notes/tides/).',
    '[Tides](https://example.org/notes/tides)',
    '\u200Bexample.org/notes/tides ',
  ])('knows the page in %s', (text) => {
    expect(identityOf(text)).toBe('url:example.org/notes/tides');
  });

  it.each([
    ['https://example.org/view?id=1', 'https://example.org/view?id=2'],
    ['https://example.org/Tides', 'https://example.org/tides'],
    ['https://example.org/#/tides', 'https://example.org/#/waves'],
    ['https://example.org:8443/a', 'https://example.org/a'],
    ['https://example.org/a?token=one', 'https://example.org/a?token=two'],
    [`https://example.org/${'a'.repeat(900)}1`, `https://example.org/${'a'.repeat(900)}2`],
  ])('keeps different pages apart (%#)', (one, other) => {
    expect(linkOf(one).identity).not.toBe(linkOf(other).identity);
  });

  it('ignores the order of parameters', () => {
    expect(linkOf('https://example.org/?b=2&a=1').identity).toBe('url:example.org?a=1&b=2');
  });

  it('fetches with a signature, but keeps it out of the identity and the name', () => {
    const link = linkOf('https://ann:hunter2@example.org/a.pdf?X-Amz-Signature=abc123&token=def456');
    expect(link.url).toBe('https://example.org/a.pdf?X-Amz-Signature=abc123&token=def456');
    expect(link.identity).not.toMatch(/abc123|def456|hunter2/);
    expect(nameOfLink(link)).toBe('example.org/a.pdf');
  });

  it.each(['node.js', 'main.py', 'ASP.NET/Core', 'TCP/IP', '3.14159', '2313.04567', 'file:///notes.txt', ''])(
    'takes "%s" for a topic',
    (text) => expect(parseLink(text)).toBeNull(),
  );

  it('gives the same identity when a link is read a second time', () => {
    const settled = fc.property(fc.webUrl({ withQueryParameters: true }), (start) => {
      const link = linkOf(`${start}z`);
      expect(identityOf(`<${link.url}>`)).toBe(link.identity);
    });
    fc.assert(settled, { seed: 7, numRuns: 200 });
  });
});

describe('links in a sentence', () => {
  it('finds each one, without the punctuation around it', () => {
    const text = 'Compare (https://example.org/wiki/Tide_(sea)), arXiv:2301.04567 and doi:10.1234/abc.';
    expect(findLinks(text).map(({ start, end }) => text.slice(start, end))).toEqual([
      'https://example.org/wiki/Tide_(sea)',
      'arXiv:2301.04567',
      'doi:10.1234/abc',
    ]);
  });

  it('finds a link in text without spaces', () => {
    expect(findLinks('请看https://example.org/a，谢谢')[0]?.link.identity).toBe('url:example.org/a');
  });

  it('leaves numbers and mail addresses alone', () => {
    expect(findLinks('It cost 2301.04567, or 10.5000/3 each; ask ann@www.example.org')).toEqual([]);
  });
});
