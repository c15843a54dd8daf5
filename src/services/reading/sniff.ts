const OFFICE = 'which cannot be read (save it as a PDF first)';
const IMAGE = 'it is an image, and text in images cannot be read';
const ARCHIVE = 'it is a compressed archive (unpack it first)';

/** Matched against the first bytes, read as Latin-1 with control characters written as `\xNN`. */
const FOREIGN_FORMATS: [signature: RegExp, reason: string][] = [
  [/^PK\\x03\\x04.*application\/epub/s, `it is an EPUB book, ${OFFICE}`],
  [
    /^PK\\x03\\x04.*(\[Content_Types\]|_rels\/|docProps\/|word\/|ppt\/|xl\/|opendocument)/s,
    `it is an Office document, ${OFFICE}`,
  ],
  [/^(\xD0\xCF\\x11\xE0|\{\\rtf)/, `it is an Office document, ${OFFICE}`],
  [/^(%!PS|AT&TFORM)/, `it is a PostScript or DjVu document, ${OFFICE}`],
  [
    /^(PK\\x0[35]|\\x1f\x8B|7z\xBC\xAF|Rar!\\x1a|BZh\d1AY|\xFD7zXZ|\(\xB5\/\xFD)|ustar(\\x00| {2}\\x00)/,
    ARCHIVE,
  ],
  [
    /^(\x89PNG|\xFF\xD8\xFF|GIF8[79]a|II\*\\x00|MM\\x00\*|RIFF.{4,16}WEBP|\\x00.{3,12}ftyp(hei|avi|mif))/s,
    IMAGE,
  ],
  [/^\s*(<\?xml[^>]*>\s*)?(<!DOCTYPE svg[^>]*>\s*)?<svg[\s>]/, IMAGE],
  [
    /^(ID3\\x0|OggS\\x00|fLaC|RIFF.{4,16}(WAVE|AVI )|\\x00.{3,12}ftyp|\\x1aE\xDF\xA3)/s,
    'it is audio or video, not text',
  ],
];

const head = (bytes: Uint8Array, length: number) => Buffer.from(bytes.subarray(0, length)).toString('latin1');

/** Viewers allow anything before the header, but a page or a note that merely mentions it is no PDF. */
export function isPdf(bytes: Uint8Array): boolean {
  return /^(\xEF\xBB\xBF)?\s*%PDF-|%PDF-\d\.\d\s*[\r\n](%[\x80-\xFF]|\d+ \d+ obj)/.test(head(bytes, 1040));
}

/** Why these bytes cannot be read, if they are of a kind that is known not to be. */
export function whyForeign(bytes: Uint8Array): string | null {
  const start = head(bytes, 2048).replace(
    /[^ -\xFF\s]/g,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  return FOREIGN_FORMATS.find(([signature]) => signature.test(start))?.[1] ?? null;
}

export function looksBinary(text: string): boolean {
  const sample = text.slice(0, 4096);
  const strays = sample.match(/[^\P{Cc}\s]|\uFFFD/gu)?.length ?? 0;
  return strays > 8 && strays > sample.length * 0.08;
}

/** `hint` is the file's name or its Content-Type, which only settles what the content leaves open. */
export function looksLikeHtml(text: string, hint: string): boolean {
  const start = text
    .slice(0, 8192)
    .replace(/<!--.*?-->|<\?xml.*?\?>/gs, '')
    .trimStart();
  if (/^<(!doctype html|html|head|body)[\s>]/i.test(start)) return true;
  // Markdown may open with HTML, as many a README does.
  if (/\.(md|markdown|mdx)$|markdown/i.test(hint)) return false;
  if (/html|\.htm$/i.test(hint))
    return /<(!doctype|html|head|body|meta|script|title|p|div|h[1-6]|br|a|article)[\s>/]/i.test(text);
  return (
    /^<(meta|title|script|link|style|div|p|h1|article|main|section|table)[\s>]/i.test(start) &&
    !/^#+ /m.test(text)
  );
}
