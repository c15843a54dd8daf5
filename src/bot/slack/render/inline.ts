import type { types } from '@slack/bolt';
import type { MarkedToken } from 'marked';
import { known } from '../../markdown/tokens.ts';
import { LIMITS } from './limits.ts';

/** The only elements that we make. Mentions are elements of other types, so no text can become one. */
export type Run = types.RichTextText | types.RichTextLink;
type Style = Run['style'];

const STYLES = { strong: 'bold', em: 'italic', del: 'strike' } as const;
const ADDRESS = /(https?:\/\/(?:[^\s<>()"“”]|\([^\s<>()]*\))*(?:[^\s<>()"“”'’.,;:!?*\]]|\([^\s<>()]*\)))/;

export const textRun = (text: string, style?: Style): Run => ({
  type: 'text',
  text,
  ...(style && { style }),
});

/** A link where Slack takes the address, and otherwise the same words as text. */
export function linkRun(address: string, text: string, style?: Style): Run {
  const url = /^(?:https?:\/\/|mailto:)/i.test(address) && URL.canParse(address) && new URL(address).href;
  if (url && url.length <= LIMITS.url) return { ...textRun(text || address, style), type: 'link', url };
  return textRun(text && address && text !== address ? `${text} (${address})` : text || address, style);
}

export function inlineRuns(tokens: MarkedToken[], style?: Style): Run[] {
  return joinRuns(tokens.flatMap((token) => runsOf(token, style))).flatMap(withAddressesLinked);
}

/** Drops empty runs, which Slack refuses, and joins neighbours that look the same. */
export function joinRuns(runs: Run[]): Run[] {
  const joined: Run[] = [];
  for (const run of runs.filter(({ text }) => text)) {
    const last = joined.at(-1);
    const isAlike = run.type === 'text' && JSON.stringify(last?.style) === JSON.stringify(run.style);
    if (last?.type === 'text' && isAlike) last.text += run.text;
    else joined.push({ ...run });
  }
  return joined;
}

function runsOf(token: MarkedToken, style?: Style): Run[] {
  const within = (inner: MarkedToken[], innerStyle = style) =>
    inner.flatMap((one) => runsOf(one, innerStyle));
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      // One tilde mostly means "about".
      if (token.type === 'del' && !token.raw.startsWith('~~')) {
        return [textRun('~', style), ...within(known(token.tokens)), textRun('~', style)];
      }
      return within(known(token.tokens), { ...style, [STYLES[token.type]]: true });
    case 'codespan':
      return [textRun(token.text, { ...style, code: true })];
    case 'link':
    case 'image': {
      const label = within(known(token.tokens)).map(({ text }) => text);
      return [linkRun(token.href, label.join(''), style)];
    }
    case 'br':
      return [textRun('\n', style)];
    case 'escape':
      return [textRun(token.text, style)];
    case 'text':
      return token.tokens ? within(known(token.tokens)) : [textRun(token.raw, style)];
    default:
      return [textRun(token.raw, style)];
  }
}

/** Slack links no address in rich text by itself. */
function withAddressesLinked(run: Run): Run[] {
  if (run.type === 'link' || run.style?.code) return [run];
  return run.text
    .split(ADDRESS)
    .map((text, at) => (at % 2 ? linkRun(text, text, run.style) : textRun(text, run.style)))
    .filter(({ text }) => text);
}
