import { storable } from '../../core/text.ts';

/** Undefined for what is not JSON. Escapes can spell what PostgreSQL refuses, so the value is made storable. */
export function parseJson(text: string): unknown {
  try {
    return storableJson(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function storableJson(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (Array.isArray(value)) return value.map(storableJson);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [storable(key), storableJson(entry)]),
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Every outermost JSON object or array in a text, and where it lies. */
export function findJson(text: string) {
  const found: { value: unknown; start: number; end: number }[] = [];
  const opening = /\{\s*["}]|\[\s*["{[\]\d-]/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfJson(text, match.index);
    // What lies inside a value that was cut off is a part, and must not pass for the whole.
    if (end === undefined) break;
    const value = parseJson(text.slice(match.index, end));
    if (value !== undefined) found.push({ value, start: match.index, end });
    opening.lastIndex = end;
  }
  return found;
}

/** Where the brackets that open at `start` close. */
export function endOfJson(text: string, start: number): number | undefined {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && (character === '{' || character === '[')) depth++;
    else if (!quoted && (character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return undefined;
}
