import type { Field } from '../../core/card.ts';
import { oneLine } from '../../core/text.ts';
import { equationAsText, mathsAsText, splitAtEquations, withCodeFenced } from '../maths/text.ts';
import type { Outgoing } from '../platform.ts';
import { closeFence } from './fences.ts';
import { literal } from './literal.ts';
import { splitMarkdown, splitPlain } from './split.ts';
import { flattenTables } from './tables.ts';

const MAX_MESSAGES = 8;
/** Fits a message even if every character needs an escape. */
const MAX_NOTE = 990;
const CONTINUED = ' (continued)';
const IN_FILE = 'The whole text is in the attached file.';

/** What one message of a platform holds. */
export interface Room {
  title: number;
  plainBody: number;
  framedBody: number;
  fieldName: number;
  fieldValue: number;
  buttons: number;
  /** Previews keep their tables, since the platform's streams show them. */
  streamsTables?: boolean;
  shortenTitle(title: string, limit: number): string;
  /** Whether the platform takes the part as a whole, with its equations as text. */
  fits(part: Outgoing): boolean;
}

interface Draft {
  /** At least one. */
  parts: Outgoing[];
  /** What each further message starts from. */
  blank: Outgoing;
}

/**
 * One to `most` messages. Each picture ends a message, so later equations become text where messages run out.
 * A card that still needs more keeps its first ones, and ends with all its text as a file.
 */
export function layOutIn(room: Room, card: Outgoing, most = MAX_MESSAGES): Outgoing[] {
  const title = oneLine(card.title ?? '');
  const note = oneLine(card.note ?? '');
  let pictures = card.preview ? 0 : most;
  let draft: Draft;
  let whole: Outgoing[];
  do {
    draft = title ? draftFramed(room, card, title, pictures) : draftPlain(room, card, pictures);
    whole = finish(room, draft, { ...card, note });
    pictures = draft.parts.filter(({ equations }) => equations).length - 1;
  } while (whole.length > most && pictures >= 0);
  if (whole.length <= most) return whole;
  // A preview stands still rather than upload a file with every edit.
  if (card.preview) return whole.slice(0, most);

  const text = [title && `# ${title}`, asMarkdown(card), note, card.file?.text].filter(Boolean).join('\n\n');
  const ending = finish(
    room,
    { parts: [{}], blank: {} },
    {
      note: note.length + IN_FILE.length < MAX_NOTE ? `${IN_FILE} ${note}`.trim() : IN_FILE,
      buttons: card.buttons?.slice(0, room.buttons * most),
      file: { name: 'reply.md', text },
    },
  );
  return [...draft.parts.slice(0, most - ending.length), ...ending];
}

/** A part's body, followed by the text of the equations that have no picture. */
export function bodyWithEquations({ body, equations = [] }: Outgoing, pictured?: Map<string, unknown>) {
  const texts = equations.filter((tex) => !pictured?.has(tex)).map(equationAsText);
  return [body, ...texts].filter(Boolean).join('\n\n');
}

export function inGroupsOf<Item>(size: number, items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

function draftPlain(room: Room, card: Outgoing, pictures: number): Draft {
  const draft = { parts: [{}], blank: {} };
  addBody(room, draft, { ...card, body: asMarkdown(card) }, { limit: room.plainBody, pictures });
  return draft;
}

function draftFramed(room: Room, card: Outgoing, title: string, pictures: number): Draft {
  const { url, tone, fields = [] } = card;
  const draft = {
    parts: [{ title: room.shortenTitle(title, room.title), url, tone }],
    blank: { title: room.shortenTitle(title, room.title - CONTINUED.length) + CONTINUED, tone },
  };
  addBody(room, draft, card, { limit: room.framedBody, pictures });
  for (const field of fields.flatMap((whole) => splitField(room, whole))) {
    append(room, draft, (part) =>
      part.equations ? undefined : { ...part, fields: [...(part.fields ?? []), field] },
    );
  }
  return draft;
}

function addBody(
  room: Room,
  draft: Draft,
  { body: markdown = '', equations = [], preview }: Outgoing,
  { limit, pictures }: { limit: number; pictures: number },
): void {
  const source = [withCodeFenced(markdown, !preview), ...equations.map((tex) => `$$${tex}$$`)].join('\n\n');
  const passages = preview ? [{ body: mathsAsText(source, false) }] : splitAtEquations(source, pictures);
  for (const { body: text, equation } of passages) {
    for (const body of splitMarkdown(preview && room.streamsTables ? text : flattenTables(text), limit)) {
      append(room, draft, (part) => (part.body || part.equations ? undefined : { ...part, body }));
    }
    // One to a message: Discord crops several pictures into a mosaic.
    if (equation) {
      append(room, draft, (part) => (part.equations ? undefined : { ...part, equations: [equation] }));
    }
  }
}

function splitField(room: Room, { name, value }: Field): Field[] {
  if (literal(name).length > room.fieldName) {
    return splitField(room, { name: '', value: fieldAsMarkdown({ name, value }) });
  }
  const [first = '', ...rest] = splitMarkdown(
    flattenTables(mathsAsText(withCodeFenced(value))),
    room.fieldValue,
  );
  return [{ name, value: first }, ...rest.map((more) => ({ name: '', value: more }))];
}

/** Adds what belongs at the end, in further messages where the last has no room. */
function finish(room: Room, start: Draft, { note = '', buttons = [], file, preview }: Outgoing): Outgoing[] {
  const parts = [...start.parts];
  const unframed = { parts, blank: {} };
  for (const piece of splitPlain(note, MAX_NOTE)) {
    append(room, { ...start, parts }, (part) => (part.note ? undefined : { ...part, note: piece }));
  }
  for (const group of inGroupsOf(room.buttons, buttons)) {
    append(room, unframed, (part) => (part.buttons ? undefined : { ...part, buttons: group }));
  }
  if (file) append(room, unframed, (part) => ({ ...part, file }));
  if (preview) append(room, unframed, (part) => ({ ...part, preview }));
  return parts;
}

function append(room: Room, { parts, blank }: Draft, extend: (part: Outgoing) => Outgoing | undefined): void {
  const extended = extend(parts.at(-1) ?? blank);
  if (extended && room.fits(extended)) parts[parts.length - 1] = extended;
  else parts.push(extend(blank) ?? blank);
}

function asMarkdown({ url, body = '', fields = [] }: Outgoing): string {
  const blocks = [body, ...fields.map(fieldAsMarkdown), url ?? ''].filter((block) => block.trim());
  // A code block left open would swallow what follows it.
  return blocks.map((block, index) => (index < blocks.length - 1 ? closeFence(block) : block)).join('\n\n');
}

function fieldAsMarkdown({ name, value }: Field): string {
  return name.trim() ? `**${literal(name)}**\n${value}` : value;
}
