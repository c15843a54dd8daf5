import type { Field } from '../../core/card.ts';
import { oneLine } from '../../core/text.ts';
import { closeFence } from '../markdown/fences.ts';
import { splitMarkdown, splitPlain } from '../markdown/split.ts';
import type { Outgoing } from '../platform.ts';
import { LIMITS } from './limits.ts';
import { fitsOneMessage, inGroupsOf, literal, shortenForMarkdown } from './render.ts';

const MAX_MESSAGES = 8;
const MAX_BUTTONS = LIMITS.rows * LIMITS.buttonsPerRow;
/** Fits a message even if every character needs an escape. */
const MAX_NOTE = 990;
const CONTINUED = ' (continued)';
const IN_FILE = 'The whole text is in the attached file.';

/** One to `most` messages. A card that needs more keeps its first ones, and ends with all its text as a file. */
export function layOut(card: Outgoing, most = MAX_MESSAGES): Outgoing[] {
  const title = oneLine(card.title ?? '');
  const note = oneLine(card.note ?? '');
  const { parts, blank } = title ? layOutFramed(card, title) : layOutPlain(card);
  const whole = finish(parts, blank, { ...card, note });
  if (whole.length <= most) return whole;
  // A preview stands still rather than upload a file with every edit.
  if (card.preview) return whole.slice(0, most);

  const text = [title && `# ${title}`, asMarkdown(card), note, card.file?.text].filter(Boolean).join('\n\n');
  const ending = finish(
    [{}],
    {},
    {
      note: note.length + IN_FILE.length < MAX_NOTE ? `${IN_FILE} ${note}`.trim() : IN_FILE,
      buttons: card.buttons?.slice(0, MAX_BUTTONS * most),
      file: { name: 'reply.md', text },
    },
  );
  return [...parts.slice(0, most - ending.length), ...ending];
}

/** One message's worth of a card without its frame, for where the bot may not use embeds. */
export function unframe({ title = '', url, body = '', ...rest }: Outgoing): Outgoing {
  const heading = [`**${literal(title)}**`, url].filter(Boolean).join('\n');
  const [message = {}] = layOut({ ...rest, body: `${heading}\n${body}`.trim() }, 1);
  return message;
}

interface Draft {
  /** At least one. */
  parts: Outgoing[];
  /** What each further message starts from. */
  blank: Outgoing;
}

function layOutPlain(card: Outgoing): Draft {
  const parts = splitMarkdown(asMarkdown(card), LIMITS.content).map((body) => ({ body }));
  return { parts: parts.length > 0 ? parts : [{}], blank: {} };
}

function layOutFramed({ url, tone, body = '', fields = [] }: Outgoing, title: string): Draft {
  const blank = { title: shortenForMarkdown(title, LIMITS.title - CONTINUED.length) + CONTINUED, tone };
  const [opening, ...bodies] = splitMarkdown(body, LIMITS.description);
  const parts: Outgoing[] = [
    { title: shortenForMarkdown(title, LIMITS.title), url, tone, body: opening },
    ...bodies.map((more) => ({ ...blank, body: more })),
  ];
  for (const field of fields.flatMap(splitField)) {
    append(parts, blank, (part) => ({ ...part, fields: [...(part.fields ?? []), field] }));
  }
  return { parts, blank };
}

function splitField({ name, value }: Field): Field[] {
  if (literal(name).length > LIMITS.fieldName) {
    return splitField({ name: '', value: fieldAsMarkdown({ name, value }) });
  }
  const [first = '', ...rest] = splitMarkdown(value, LIMITS.fieldValue);
  return [{ name, value: first }, ...rest.map((more) => ({ name: '', value: more }))];
}

/** Adds what belongs at the end, in further messages where the last has no room. */
function finish(start: Outgoing[], blank: Outgoing, { note = '', buttons = [], file, preview }: Outgoing) {
  const parts = [...start];
  for (const piece of splitPlain(note, MAX_NOTE)) {
    append(parts, blank, (part) => (part.note ? undefined : { ...part, note: piece }));
  }
  for (const group of inGroupsOf(MAX_BUTTONS, buttons)) {
    append(parts, {}, (part) => (part.buttons ? undefined : { ...part, buttons: group }));
  }
  if (file) append(parts, {}, (part) => ({ ...part, file }));
  if (preview) append(parts, {}, (part) => ({ ...part, preview }));
  return parts;
}

function append(parts: Outgoing[], blank: Outgoing, extend: (part: Outgoing) => Outgoing | undefined): void {
  const extended = extend(parts.at(-1) ?? blank);
  if (extended && fitsOneMessage(extended)) parts[parts.length - 1] = extended;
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
