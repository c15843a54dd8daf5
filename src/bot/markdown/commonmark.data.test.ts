import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { dataPath } from '../../../test/data.ts';
import { checkMessage } from '../../../test/stand-ins/discord/rules.ts';
import { checkBlocks, liveMentions, readBlocks } from '../../../test/stand-ins/slack/blocks.ts';
import { escapeMarkdown } from '../../core/text.ts';
import { layOut as layOutForDiscord } from '../discord/lay-out.ts';
import { renderMessage as renderForDiscord } from '../discord/render.ts';
import type { Outgoing } from '../platform.ts';
import { layOut, renderMessage, streamText } from '../slack/render/index.ts';

const examples = JSON.parse(readFileSync(dataPath('commonmark', 'spec.json'), 'utf8'));
const PINGS = '<!channel> <@U1> @here';

const wordsOf = (text: string) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words that the specification's own HTML shows. Entities are not decoded in chat, so theirs are left out. */
function expectedWords({ markdown, html }): string[] {
  // Chat has no HTML blocks, so a fence within one is a fence, and its language is markup.
  const spaced = html.replace(/^``` \w+$/gm, '').replace(/</g, ' <');
  const { body } = parseHTML(`<html><body>${spaced}</body></html>`).document;
  return wordsOf(body.textContent).filter((word) => markdown.includes(word));
}

function lostWords(words: string[], shown: string): string[] {
  let at = 0;
  return words.filter((word) => {
    const found = shown.indexOf(word, at);
    if (found >= 0) at = found + word.length;
    return found < 0;
  });
}

/** Each gives what is shown, and fails on what the platform would refuse or take for a mention. */
const RENDERERS = {
  Discord: (card: Outgoing) =>
    layOutForDiscord(card).map((part) => {
      const { body } = renderForDiscord(part);
      checkMessage({ ...body, files: [] });
      expect(body.allowed_mentions).toEqual({ parse: [] });
      const [{ description = '', fields = [] } = {}] = body.embeds;
      return [body.content, description, ...fields.map(({ value }) => value)].join('\n');
    }),
  Slack: (card: Outgoing) =>
    layOut(card).map((part) => {
      const message = renderMessage(part);
      checkBlocks(undefined, message.blocks, 'message');
      expect(liveMentions(message)).toEqual([]);
      return readBlocks(message.blocks);
    }),
  'Slack’s stream': ({ body, fields }: Outgoing) => {
    const text = streamText(body ?? fields[0].value, true);
    expect(text).not.toMatch(/<!channel|<@U1|@here/);
    return [text];
  },
};

describe.each(Object.entries(RENDERERS))('%s', (_, render) => {
  test.each<[string, (markdown: string) => Outgoing]>([
    ['a reply', (body) => ({ body })],
    ['a card', (body) => ({ title: '…', body })],
    ['a field', (value) => ({ title: '…', fields: [{ name: '…', value }] })],
  ])('every example keeps its words as %s, and pings nobody', (_, cardOf) => {
    expect(examples).toHaveLength(655);
    for (const example of examples) {
      const shown = render(cardOf(example.markdown)).join('\n');
      expect.soft(lostWords(expectedWords(example), shown), `example ${example.example}`).toEqual([]);
      render({ ...cardOf(example.markdown.replace(/foo|bar|$/g, PINGS)), note: PINGS });
    }
  });
});

test('every example, as a user’s text, shows on Slack with all its characters', () => {
  const visible = (text: string) => text.replace(/\s/g, '');
  for (const { markdown, example } of examples) {
    const shown = RENDERERS.Slack({ body: escapeMarkdown(markdown) }).join('');
    expect.soft(visible(shown), `example ${example}`).toBe(visible(markdown));
  }
});
