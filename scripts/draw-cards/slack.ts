import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { Message } from 'slack-blocks-to-jsx';
import { drawEquations } from '../../src/bot/maths/picture.ts';
import type { Outgoing } from '../../src/bot/platform.ts';
import { layOut, renderMessage } from '../../src/bot/slack/render/index.ts';
import type { Scene } from './collect.ts';
import { AVATAR, escapeHtml, pngAddress } from './html.ts';

const library = createRequire(import.meta.url).resolve('slack-blocks-to-jsx/dist/style.css');
const STYLE = `${readFileSync(library, 'utf8')} body { margin: 12px; font-family: sans-serif }
  body > section + section, body > div + div { margin-top: 14px }`;

const draw = (blocks: unknown[], withoutWrapper = false) =>
  renderToStaticMarkup(
    createElement(Message, { blocks, name: 'codde', logo: AVATAR, theme: 'light', withoutWrapper }),
  );

async function message(part: Outgoing): Promise<string> {
  const pictures = await drawEquations(part.equations);
  const { blocks } = renderMessage(part, new Map([...pictures.keys()].map((tex) => [tex, tex])));
  // The library cannot look up a file by its id, which here is the TeX.
  const withAddress = (block) => ({ ...block, image_url: pngAddress(pictures.get(block.slack_file.id)) });
  return draw(blocks.map((block) => (block.type === 'image' ? withAddress(block) : block)));
}

export async function slackPage({ slackCards = [], slackView }: Scene): Promise<string | undefined> {
  const shown = await Promise.all(slackCards.flatMap(layOut).map(message));
  if (slackView)
    shown.push(`<h2>${escapeHtml(slackView.title?.text ?? 'Home')}</h2>`, draw(slackView.blocks, true));
  return shown.length > 0 ? `<style>${STYLE}</style>${shown.join('')}` : undefined;
}
