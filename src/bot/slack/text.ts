import { z } from 'zod';

/** Reactions come by name alone. These are the ones that can mean something to the bot. */
const EMOJI = new Map(
  Object.entries({
    white_check_mark: '✅',
    heavy_check_mark: '✔️',
    ballot_box_with_check: '☑️',
    x: '❌',
    '+1': '👍',
    thumbsup: '👍',
    '-1': '👎',
    thumbsdown: '👎',
    bookmark: '🔖',
    star: '⭐',
    heart: '❤️',
  }),
);

const BRACKETS = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const CODE = /(```[\s\S]*?```|`[^`\n]+`)/;
const emojiSchema = z.object({
  type: z.literal('emoji'),
  name: z.string(),
  unicode: z.string().regex(/^1?[0-9a-f]{2,4}(-1?[0-9a-f]{2,4})*$/i),
});

export function emojiOf(reaction: string): string {
  const [name = ''] = reaction.split('::');
  return EMOJI.get(name) ?? `:${name}:`;
}

/** A message's blocks hold the characters for the names in its text. */
function emojiIn(node: unknown): [string, string][] {
  if (!node || typeof node !== 'object') return [];
  if (!('unicode' in node)) return Object.values(node).flatMap(emojiIn);
  const { data } = emojiSchema.safeParse(node);
  const points = data?.unicode.split('-').map((hex) => Number.parseInt(hex, 16)) ?? [];
  return data ? [[data.name, String.fromCodePoint(...points)]] : [];
}

export function mentionedIn(text: string): string[] {
  return [...new Set(text.match(/(?<=<@)\w+/g))];
}

/** Slack links whatever looks like a host, `train.py` included, and labels the link with what was typed. */
function fromLink(url: string, label: string | undefined): string {
  if (!label) return url;
  const bare = url.replace(/^[a-z]+:(\/\/)?/, '');
  if (label === bare) return label.includes('/') ? url : label;
  const isShortened = label.includes('…') && url.includes(label.split('…')[0] ?? '');
  return label === url || isShortened ? url : `[${label.replace(/[[\]]/g, '\\$&')}](${url})`;
}

interface Surroundings {
  botId: string;
  /** Of the people that the text mentions, by id. */
  names?: Map<string, string>;
  blocks?: unknown;
}

/** What the person wrote, without the mention of the bot. Marks of emphasis stay as typed, since `a*b*c` is none. */
export function toMarkdown(text: string, { botId, names, blocks }: Surroundings): string {
  const emoji = new Map([...EMOJI, ...emojiIn(blocks)]);

  function fromBrackets(_: string, target: string, label: string | undefined): string {
    const id = target.slice(1);
    if (target.startsWith('@')) return `@${names?.get(id) ?? (label || id)}`;
    if (target.startsWith('#')) return `#${label || id}`;
    if (target.startsWith('!')) return label || `@${id}`;
    return fromLink(target, label);
  }

  const fromProse = (prose: string) =>
    prose
      // A link's address may hold colons too.
      .replace(/<[^<>]*>|:([\w+-]+):(?::skin-tone-\d:)?/g, (found, name) => emoji.get(name) ?? found)
      .replace(BRACKETS, fromBrackets);
  const fromCode = (code: string) => code.replace(BRACKETS, (_, target, label) => label ?? target);

  return text
    .replace(/<@(\w+)(?:\|[^<>]*)?>[:,]? ?/g, (found, id) => (id === botId ? '' : found))
    .split(CODE)
    .map((piece, index) => (index % 2 ? fromCode(piece) : fromProse(piece)))
    .join('')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
    .trim();
}
