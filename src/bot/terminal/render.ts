import type { Outgoing } from '../platform.ts';
import { type Paint, printable, renderMarkdown } from './markdown.ts';

const TONES = { success: 'green', warning: 'yellow' } as const;

/** What is typed to press a button: `/tell-me`, or for an entry of a list `/2`. */
export function commandFor(label: string): string {
  const words = /^\d+(?=\. )/.exec(label)?.[0] ?? label.toLowerCase().replace(/['’]/g, '');
  return `/${(words.match(/[\p{L}\p{N}]+/gu) ?? []).join('-')}`;
}

export function renderCard(
  { title, url, body, fields = [], note, tone }: Omit<Outgoing, 'buttons'>,
  paint: Paint,
): string {
  const heading = [
    title && paint('bold', paint(tone ? TONES[tone] : 'blue', printable(title))),
    url && paint('dim', printable(url)),
  ];
  const shownFields = fields.map(({ name, value }) => {
    const text = renderMarkdown(value, paint);
    if (!name) return `\n${text}`;
    return text.includes('\n') || value.startsWith('>')
      ? `\n${paint('bold', printable(name))}\n${text}`
      : `${paint('bold', `${printable(name)}:`)} ${text}`;
  });
  return [
    ...heading,
    body && renderMarkdown(body, paint),
    ...shownFields,
    note && paint('dim', printable(note)),
  ]
    .filter(Boolean)
    .join('\n');
}

export function renderMessage(message: Outgoing, paint: Paint): string {
  const commands = (message.buttons ?? []).map(({ label }) => paint('cyan', commandFor(label)));
  return [renderCard(message, paint), commands.join('  ')].filter(Boolean).join('\n');
}
