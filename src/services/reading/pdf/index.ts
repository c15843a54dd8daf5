import { getDocumentProxy } from 'unpdf';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { oneLine, storable } from '../../../core/text.ts';
import { type Parsed, unreadable } from '../blocks.ts';
import { type Limits, tooMuchText } from '../limits.ts';
import { watchCharacterMaps } from './character-maps.ts';
import { readLayout } from './layout.ts';
import { type Line, linesOf } from './lines.ts';
import { groupBy } from './measure.ts';
import { isCoveredByPicture, type Sheet, sheetsOf } from './runs.ts';

const CUT_OFF = 'the PDF is cut off (download it again)';
const DAMAGED = 'the PDF is damaged';
const NEEDS_OCR = 'run it through OCR first';
/** A scanned page may bear a library's stamp in real text. */
const MAX_STAMP_LENGTH = 300;
/** Up to this share of a document's pages may be pictures, as plates and covers are. */
const PLATES = 0.2;

export async function parsePdf(bytes: Uint8Array, limits: Limits): Promise<Parsed> {
  // Asked first, since the library takes the bytes away.
  const damage = Buffer.from(bytes.subarray(-4096)).includes('%%EOF') ? DAMAGED : CUT_OFF;
  const maps = watchCharacterMaps();
  let pdf: PDFDocumentProxy;
  try {
    pdf = await getDocumentProxy(bytes, { verbosity: 0, maxImageSize: 1, ...maps.options });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === 'PasswordException';
    return unreadable(isLocked ? 'the PDF is locked with a password (save a copy without one)' : damage);
  }
  try {
    if (pdf.numPages <= limits.maxPages)
      return { ...maps.qualify(await read(pdf, limits, damage)), pageCount: pdf.numPages };
    const [pages, limit] = [pdf.numPages, limits.maxPages].map((count) => count.toLocaleString('en'));
    return unreadable(`it has ${pages} pages, more than the limit of ${limit}`);
  } finally {
    await pdf.destroy();
  }
}

async function read(pdf: PDFDocumentProxy, limits: Limits, damage: string): Promise<Parsed> {
  const pages: Page[] = [];
  let length = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await readPage(pdf, number).catch(() => null);
    if (page) pages.push(page);
    length += page?.text.length ?? 0;
    if (length > limits.maxCharacters) return tooMuchText(limits);
  }
  const scans = new Set(scansAmong(pages));
  const written = pages.filter((page) => page.text && !scans.has(page));
  const legible = written.filter(({ text }) => !isGarbled(text));
  const parsed = readLayout(
    legible.flatMap(({ sheets }) => sheets),
    await statedTitle(pdf),
  );

  const lost = pdf.numPages - (damage === CUT_OFF ? written.length + scans.size : pages.length);
  const gaps = [
    { count: lost, tolerated: 0, all: damage, some: `could not be read, since ${damage}` },
    {
      count: scans.size,
      tolerated: PLATES,
      all: `the PDF is a scan with no text in it (${NEEDS_OCR})`,
      some: 'are pictures with no text in them',
    },
    {
      count: written.length - legible.length,
      tolerated: PLATES,
      all: `the PDF's fonts do not say which letters they show (${NEEDS_OCR})`,
      some: 'are in fonts that do not say which letters they show',
    },
  ];
  const gap = gaps.find(
    ({ count, tolerated }) => count > pdf.numPages * (legible.length > 0 ? tolerated : 0),
  );
  if (!gap) return parsed;
  if (legible.length === 0) return { ...unreadable(gap.all), title: parsed.title };
  return {
    ...parsed,
    shortfall: { coverage: 'partial', reason: `${gap.count} of its ${pdf.numPages} pages ${gap.some}` },
  };
}

interface Page {
  sheets: Sheet<Line>[];
  text: string;
  isPicture: boolean;
}

async function readPage(pdf: PDFDocumentProxy, number: number): Promise<Page> {
  const page = await pdf.getPage(number);
  const sheets = (await sheetsOf(page)).map((sheet) => ({ ...sheet, items: linesOf(sheet.items) }));
  const text = sheets.flatMap(({ items }) => items.map((line) => line.text)).join(' ');
  const isPicture = text.length < MAX_STAMP_LENGTH && (await isCoveredByPicture(page));
  page.cleanup();
  return { sheets, text, isPicture };
}

/** A slide may be a picture with a few words on it too, but not with the same words as the next. */
function scansAmong(pages: Page[]): Page[] {
  const wordsOf = ({ text }: Page) => text.replace(/\P{L}/gu, '');
  return groupBy(
    pages.filter(({ isPicture }) => isPicture),
    wordsOf,
  ).flatMap((alike) => alike.filter((page) => alike.length > 1 || !wordsOf(page)));
}

/** Without a map to Unicode, glyph numbers come out as if they were characters. */
function isGarbled(text: string): boolean {
  const strays = text.match(/[^\P{Cc}\s]|[\uFFFD\p{Co}]|[!"#$%&']{2}/gu)?.length ?? 0;
  return strays > 10 && strays > text.length * 0.1;
}

async function statedTitle(pdf: PDFDocumentProxy): Promise<string> {
  const { info, metadata } = await pdf.getMetadata().catch(() => ({ info: {}, metadata: null }));
  const title = ('Title' in info && info.Title) || metadata?.get('dc:title');
  return typeof title === 'string' ? oneLine(storable(title)) : '';
}
