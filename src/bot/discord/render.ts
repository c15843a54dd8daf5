import {
  type APIActionRowComponent,
  type APIButtonComponent,
  type APIEmbed,
  ButtonStyle,
  ComponentType,
  MessageFlags,
  type RawFile,
} from 'discord.js';
import { oneLine, shorten } from '../../core/text.ts';
import { closesFence, type Fence, openingFence } from '../markdown/fences.ts';
import { bodyWithEquations, inGroupsOf } from '../markdown/lay-out.ts';
import { literal } from '../markdown/literal.ts';
import { withBareDollars } from '../maths/text.ts';
import { toUnicode } from '../maths/unicode.ts';
import type { Outgoing, OutgoingButton } from '../platform.ts';
import { LIMITS } from './limits.ts';

/** Discord refuses empty text, but takes this. */
const BLANK = '\u200b';
const CURSOR = ' ▌';
const COLORS = { plain: 0x5865f2, success: 0x2e9e5b, warning: 0xe0a030 };
const STYLES = { primary: ButtonStyle.Primary, danger: ButtonStyle.Danger } as const;

/** Begins a button's `custom_id`. Buttons outlive releases, so these never change. */
export const BUTTON_PREFIX = { click: 'click:', form: 'form:' };

/**
 * The request for one part from `layOut`. Every key is set, so that as an edit it replaces the whole message.
 * An equation that is not among the `pictures` shows as text.
 */
export function renderMessage(part: Outgoing, extraFlags = 0, pictures = new Map<string, Uint8Array>()) {
  const message = { ...part, body: bodyWithEquations(part, pictures) || undefined };
  const images = [...pictures].map(([tex, data], index) => ({
    name: `equation-${index + 1}.png`,
    data,
    contentType: 'image/png',
    description: shorten(toUnicode(tex, true) ?? tex, LIMITS.altText),
  }));
  const files: (RawFile & { description?: string })[] = [...images];
  if (message.file) {
    files.push({
      name: message.file.name,
      data: message.file.text,
      contentType: 'text/plain; charset=utf-8',
    });
  }
  // An attachment would show above the card, and so before the text that leads up to it.
  const image = images[0] && { url: `attachment://${images[0].name}` };
  const isBare = !(message.buttons?.length || files.length);
  const body = {
    content: message.title ? '' : renderContent(message) || (isBare ? BLANK : ''),
    embeds: message.title ? [{ ...renderEmbed(message), image }] : [],
    components: renderRows(message.buttons ?? []),
    attachments: files.map(({ name, description }, index) => ({
      id: String(index),
      filename: name,
      description,
    })),
    allowed_mentions: { parse: [] },
    // The flag that stops links from unfurling would hide a card as well.
    flags: (message.title ? 0 : MessageFlags.SuppressEmbeds) | extraFlags,
  };
  return { body, files };
}

/** Whether Discord takes the part as a whole. Its single texts are within their own limits already. */
export function fitsOneMessage(part: Outgoing): boolean {
  const message = { ...part, body: bodyWithEquations(part) };
  if (!message.title) return renderContent(message).length <= LIMITS.content;
  const { title, description, footer, fields = [] } = renderEmbed(message);
  const texts = [title, description, footer?.text, ...fields.flatMap(({ name, value }) => [name, value])];
  return fields.length <= LIMITS.fields && texts.join('').length <= LIMITS.embedTotal;
}

/** Shortens plain text until it fits with its escapes. */
export function shortenForMarkdown(text: string, limit: number): string {
  let room = limit;
  while (literal(shorten(text, room)).length > limit) room--;
  return shorten(text, room);
}

/** A dollar sign is escaped against our own mathematics, and means nothing to Discord. */
const plainLine = (text: string) => literal(text).replaceAll('\\$', '$');

function renderContent({ body = '', note, preview }: Outgoing): string {
  const join = (text: string) => [text, note && `-# ${plainLine(note)}`].filter(Boolean).join('\n');
  const text = inDialect(body);
  const marked = join(text + CURSOR);
  const showsCursor = preview && /[^`~]$/.test(text) && marked.length <= LIMITS.content;
  return showsCursor ? marked : join(text);
}

function renderEmbed({ title = '', url, body, fields, note, tone }: Outgoing): APIEmbed {
  return {
    title: plainLine(title),
    url: url && linkable(url),
    description: body && inDialect(body),
    color: COLORS[tone ?? 'plain'],
    fields: fields?.map(({ name, value }) => ({
      name: plainLine(name) || BLANK,
      value: inDialect(value) || BLANK,
    })),
    // Footers show no Markdown.
    footer: note ? { text: note } : undefined,
  };
}

/** Discord refuses the whole message over an address that it dislikes, such as one without a dot in its host. */
function linkable(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { href, protocol, hostname } = new URL(address);
  const encoded = href.replace(/[|^`{}[\]\\]|%(?![\da-f]{2})/gi, encodeURIComponent);
  const taken = /^https?:$/.test(protocol) && /^[\w-]+(\.[\w-]+)+$/.test(hostname);
  return taken && encoded.length <= LIMITS.url ? encoded : undefined;
}

function inDialect(markdown: string): string {
  return withBacktickFences(withBareDollars(markdown));
}

/** Discord shows a code block only between exactly three backticks. The result is never longer. */
function withBacktickFences(markdown: string): string {
  const lines = markdown.split('\n');
  let open: Fence | undefined;
  let first = 0;
  for (const [index, line] of lines.entries()) {
    if (!open) {
      open = openingFence(line);
      first = index;
    } else if (closesFence(line, open)) {
      if (!lines.slice(first + 1, index).some((code) => code.includes('```'))) {
        for (const at of [first, index]) lines[at] = lines[at]?.replace(/`{3,}|~{3,}/, '```') ?? '';
      }
      open = undefined;
    }
  }
  return lines.join('\n');
}

function renderRows(buttons: OutgoingButton[]): APIActionRowComponent<APIButtonComponent>[] {
  return inGroupsOf(LIMITS.buttonsPerRow, buttons).map((row) => ({
    type: ComponentType.ActionRow,
    components: row.map(({ id, label, style, opensForm }) => ({
      type: ComponentType.Button,
      custom_id: BUTTON_PREFIX[opensForm ? 'form' : 'click'] + id,
      label: shorten(oneLine(label), LIMITS.buttonLabel) || '…',
      style: style ? STYLES[style] : ButtonStyle.Secondary,
    })),
  }));
}
