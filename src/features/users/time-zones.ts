const plain = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/[^a-z]/gi, '')
    .toLowerCase();

function isKnown(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const REGIONS = ['Europe', 'America', 'Asia', 'Africa', 'Australia', 'Pacific'];

/** The IANA zone for a zone's name, its city, or a whole-hour offset such as `UTC+2`. */
export function findTimeZone(typed: string): string | undefined {
  const text = typed.trim();
  if (/^(utc|gmt)$/i.test(text)) return 'UTC';
  const [, sign, hours] = /^(?:utc|gmt)? *([+−-]) *0?(\d\d?)(?::?00)?$/i.exec(text) ?? [];
  // These zones' signs run the other way.
  if (sign) return [`Etc/GMT${sign === '+' ? '-' : '+'}${hours}`].find(isKnown);

  const listed = Intl.supportedValuesOf('timeZone').find((zone) =>
    [zone, zone.replace(/.*\//, '')].some((name) => plain(name) === plain(text)),
  );
  // The list has only one name for each zone, such as Calcutta for Kolkata. Abbreviations are ambiguous.
  const name = text.replace(/\b\p{Ll}/gu, (letter) => letter.toUpperCase()).replaceAll(' ', '_');
  return listed ?? (name.includes('/') ? [name] : REGIONS.map((region) => `${region}/${name}`)).find(isKnown);
}
