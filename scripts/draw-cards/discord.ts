import type { APIEmbed, APIModalInteractionResponseCallbackData } from 'discord.js';
import { buildSync } from 'esbuild';
import { Marked } from 'marked';
import { layOut } from '../../src/bot/discord/lay-out.ts';
import { renderMessage } from '../../src/bot/discord/render.ts';
import { drawEquations } from '../../src/bot/maths/picture.ts';
import type { Outgoing } from '../../src/bot/platform.ts';
import type { Scene } from './collect.ts';
import { AVATAR, escapeHtml, pngAddress } from './html.ts';

const BUTTON_TYPES = { 1: 'primary', 2: 'secondary', 4: 'destructive' };
const STYLE = `
  body { margin: 0; background: #36393e; color: #dbdee1; font-family: sans-serif }
  discord-messages { border: none } discord-message { padding-right: 12px }
  .text { white-space: normal; overflow-wrap: anywhere } .text > * { margin: 0 } .text > * + p { margin-top: 1em }
  .text small { color: #949ba4; font-size: 0.8em } .text a { color: #00a8fc; text-decoration: none }
  .text blockquote { padding-left: 10px; border-left: 4px solid #4e5058 } .text :is(ol, ul) { padding-left: 1.4em }
  .text code { font-size: 0.85em; background: #2b2d31 }
  .text pre { margin: 6px 0; padding: 6px; background: #2b2d31; white-space: pre-wrap; line-height: 1.2 }
  .picture { display: block; width: 100%; margin: 6px 0; border-radius: 8px }
  discord-input-text { display: block; margin: 12px } h2 { margin: 12px }`;

const [components] = buildSync({
  stdin: { contents: "import '@skyra/discord-components-core';", resolveDir: import.meta.dirname },
  bundle: true,
  write: false,
}).outputFiles;

// The components read no Markdown. This is Discord's: no tables, no HTML, and no quotation that runs on.
const parser = new Marked({
  breaks: true,
  tokenizer: { table: () => undefined },
  renderer: { html: ({ text }) => escapeHtml(text) },
});

function markdown(text = ''): string {
  const [, body = '', small] = /^(.*?)(?:(?:^|\n)-# ([^\n]*))?$/s.exec(text) ?? [];
  const html = parser.parse(body.replace(/^(> .*)\n(?![>\n])/gm, '$1\n\n'));
  return `<div class="text">${html}${small ? `<small>${parser.parseInline(small)}</small>` : ''}</div>`;
}

function embed(
  { title = '', url, color = 0, description, fields = [], footer }: APIEmbed,
  image = '',
): string {
  const plain = (text: string) => escapeHtml(text.replace(/\\(\W|_)/g, '$1'));
  const shownFields = fields.map(
    ({ name, value }) =>
      `<discord-embed-field field-title="${plain(name)}">${markdown(value)}</discord-embed-field>`,
  );
  return [
    `<discord-embed slot="embeds" embed-title="${plain(title)}" url="${escapeHtml(url)}" image="${image}"`,
    ` color="#${color.toString(16).padStart(6, '0')}">`,
    `<discord-embed-description slot="description">${markdown(description)}</discord-embed-description>`,
    `<discord-embed-fields slot="fields">${shownFields.join('')}</discord-embed-fields>`,
    footer ? `<discord-embed-footer slot="footer">${escapeHtml(footer.text)}</discord-embed-footer>` : '',
    '</discord-embed>',
  ].join('');
}

async function message(part: Outgoing): Promise<string> {
  const pictures = await drawEquations(part.equations);
  const { body } = renderMessage(part, 0, pictures);
  const [image] = [...pictures.values()].map(pngAddress);
  const rows = body.components.map((row) => {
    const buttons = row.components.map(
      ({ style, label }) =>
        `<discord-button type="${BUTTON_TYPES[style]}">${escapeHtml(label)}</discord-button>`,
    );
    return `<discord-action-row style="flex-wrap: wrap">${buttons.join('')}</discord-action-row>`;
  });
  return [
    `<discord-message author="codde" bot avatar="${AVATAR}">${markdown(body.content)}`,
    image && body.embeds.length === 0 ? `<img class="picture" src="${image}">` : '',
    ...body.embeds.map((shown) => embed(shown, image)),
    `<discord-attachments slot="components">${rows.join('')}</discord-attachments></discord-message>`,
  ].join('');
}

function form({ title, components: inputs }: APIModalInteractionResponseCallbackData): string {
  const shown = inputs.map(
    ({ label, component: { style, value, required, max_length } }) =>
      `<discord-input-text type="${style === 1 ? 'short' : 'paragraph'}" label="${escapeHtml(label)}"
        default-value="${escapeHtml(value)}" max-length="${max_length}" ${required ? 'required' : ''}></discord-input-text>`,
  );
  return `<h2>${escapeHtml(title)}</h2>${shown.join('')}`;
}

export async function discordPage({ cards = [], discordForm }: Scene): Promise<string | undefined> {
  const messages = await Promise.all(cards.flatMap((card) => layOut(card)).map(message));
  if (!discordForm && messages.length === 0) return undefined;
  const shown = discordForm ? form(discordForm) : `<discord-messages>${messages.join('')}</discord-messages>`;
  return `<style>${STYLE}</style>${shown}<script>${components?.text}</script>`;
}
