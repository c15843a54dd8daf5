import { oneLine } from '../../core/text.ts';

export interface ArxivEntry {
  title: string;
  abstract: string;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The paper in the API's answer for one id. An unknown id has no entry, and an error is an entry too. */
export function parseEntry(atom: string): ArxivEntry | null {
  const entry = /<entry[\s>].*?<\/entry>/s.exec(atom)?.[0] ?? '';
  const field = (name: string) =>
    oneLine(unescapeXml(new RegExp(`<${name}(?: [^>]*)?>([^<]*)<`).exec(entry)?.[1] ?? ''));
  if (!field('title') || field('id').includes('/api/errors')) return null;
  return { title: field('title'), abstract: field('summary') };
}

function unescapeXml(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w+));/gi, (whole, code?: string, name = '') =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
}
