import iconv from 'iconv-lite';

/** Text at a place on an A4 page, in points from the top left corner. */
export interface PlacedText {
  text: string;
  x: number;
  y: number;
  size?: number;
  bold?: boolean;
  /** In a font that leaves it to the viewer to know its characters. */
  chinese?: boolean;
}

/**
 * A string flows down the page: blank lines part its paragraphs, and `# ` starts a heading.
 * A scan is a picture with no text, padded to `bytes`.
 */
export type PdfPage = string | PlacedText[] | { scan: true; bytes?: number; over?: string };

export interface PdfOptions {
  /** Printed large on the first page, if that page is a string. */
  title?: string;
  /** The title in the metadata. By default it is `title`. */
  metadataTitle?: string;
  pages: PdfPage[];
  /** Declares a password that no reader has. */
  locked?: boolean;
  /** A character that the font maps to U+0000, as some do with their ligatures. */
  unmapped?: string;
}

const HEIGHT = 842;
const MARGIN = 72;
const CHINESE_FONT = `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts
  [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light >> >>] >>`;

/** A real PDF in Helvetica, so its text is limited to Windows-1252. */
export function makePdf({ title, metadataTitle = title, pages, locked, unmapped }: PdfOptions): Uint8Array {
  const objects: string[] = [];
  const add = (body: string) => `${objects.push(body)} 0 R`;
  const stream = (data: string, entries = '') =>
    add(`<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`);
  const toNothing = (character: string) =>
    stream(
      `begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <${hexOf(character)}> <0000> endbfchar endcmap`,
    );
  const mapping = () => (unmapped ? `/ToUnicode ${toNothing(unmapped)}` : '');
  const font = (name: string) =>
    add(`<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding ${mapping()} >>`);

  const tree = add('');
  const fonts = `/Font << /Plain ${font('Helvetica')} /Bold ${font('Helvetica-Bold')} /Chinese ${add(CHINESE_FONT)} >>`;
  const kids = pages.map((page, index) => {
    let [content, images] = ['', ''];
    if (typeof page === 'string') content = draw(flow(page, index === 0 ? title : undefined));
    else if (Array.isArray(page)) content = draw(page);
    else {
      const rows = Math.ceil((page.bytes ?? 100) / 100);
      const shape = `/Subtype /Image /Width 100 /Height ${rows} /ColorSpace /DeviceGray /BitsPerComponent 8`;
      images = `/XObject << /Scan ${stream('\x80'.repeat(rows * 100), shape)} >>`;
      content = `q 595 0 0 ${HEIGHT} 0 0 cm /Scan Do Q\n${draw(flow(page.over ?? ''))}`;
    }
    const box = `/MediaBox [0 0 595 ${HEIGHT}]`;
    return add(
      `<< /Type /Page /Parent ${tree} ${box} /Resources << ${fonts} ${images} >> /Contents ${stream(content)} >>`,
    );
  });
  objects[0] = `<< /Type /Pages /Kids [${kids.join(' ')}] /Count ${kids.length} >>`;

  const root = add(`<< /Type /Catalog /Pages ${tree} >>`);
  const info = add(
    metadataTitle ? `<< /Title <feff${iconv.encode(metadataTitle, 'utf-16be').toString('hex')}> >>` : '<< >>',
  );
  const key = `<${'ab'.repeat(32)}>`;
  const lock = locked
    ? `/Encrypt ${add(`<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`)} /ID [${key} ${key}]`
    : '';

  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, body] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root ${root} /Info ${info} ${lock} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

const hexOf = (text: string) => iconv.encode(text, 'windows-1252').toString('hex');

function draw(texts: PlacedText[]): string {
  return texts
    .map(({ text, x, y, size = 10, bold, chinese }) => {
      const font = chinese ? 'Chinese' : bold ? 'Bold' : 'Plain';
      return `BT /${font} ${size} Tf ${x} ${HEIGHT - y} Td <${hexOf(text)}> Tj ET`;
    })
    .join('\n');
}

function flow(page: string, title?: string): PlacedText[] {
  const placed: PlacedText[] = [];
  let y = MARGIN + 20;
  function write(paragraph: string, size: number, bold: boolean) {
    const line = new RegExp(`\\S.{0,${Math.floor(850 / size)}}(?=\\s|$)|\\S+`, 'g');
    for (const text of paragraph.match(line) ?? []) {
      if (y > HEIGHT - 20) throw new Error('Too much text for one page: spread it over several');
      placed.push({ text, x: MARGIN, y, size, bold });
      y += size * 1.2;
    }
    y += 12;
  }
  if (title) write(title, 18, true);
  for (const paragraph of page
    .replace(/^# .*/gm, '\n$&\n')
    .trim()
    .split(/\n\s*\n/)) {
    if (paragraph.startsWith('# ')) write(paragraph.slice(2), 13, true);
    else write(paragraph, 10, false);
  }
  return placed;
}
