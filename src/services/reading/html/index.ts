import { type Block, lengthOf, type Parsed, unreadable } from '../blocks.ts';
import { wallOf } from '../walls.ts';
import { articleOf } from './article.ts';
import { parseDocument, textOf } from './dom.ts';
import { holdsPaper, type Landing, landingOf } from './landing.ts';
import { parseLatexml } from './latexml.ts';
import { prepare } from './prepare.ts';
import { forwardOf, signsOf, structuredDataOf } from './signs.ts';
import { titleOf } from './title.ts';
import { toBlocks } from './to-blocks.ts';

const STUB_LENGTH = 300;
const TEASER_LENGTH = 1200;
const PAYWALL_NOTICE =
  /(subscribe|(sign|log) ?in|register|create a free account)[^.]{0,30} to (continue|keep) reading|to (continue|keep) reading[^.]{0,40}(subscribe|(sign|log) ?in)|(post|article|story) is (only )?(available to|for) (paid |paying )?(subscribers|members)|subscribe to read the (rest|full)/i;

export function parseHtml(html: string, url?: string): Parsed {
  const document = parseDocument(html);
  // Read first: finding the article takes the document apart.
  const signs = signsOf(document);
  const forward = forwardOf(document);
  const structured = structuredDataOf(document);
  const title = titleOf(document, url);
  prepare(document);

  const paper = document.querySelector('.ltx_document');
  if (paper) return parseLatexml(paper);
  const landing = landingOf(document);
  const ending = textOf(document.querySelector('article, main')).slice(-600);

  let blocks: Block[] = articleOf(document, title);
  if (lengthOf(blocks) < STUB_LENGTH && structured.body.length > STUB_LENGTH && !structured.paywalled) {
    blocks = toBlocks(parseDocument(structured.body.replace(/\n+/g, '<p>')).body);
  }
  if (landing) return landingPage(title, blocks, landing);

  const text = blocks.map((block) => block.text).join('\n');
  const leads = text.length < STUB_LENGTH ? { forward } : {};
  const wall = wallOf(title, text, signs);
  if (wall) return { ...unreadable(wall), leads };
  if (
    PAYWALL_NOTICE.test(`${text.slice(-300)} ${ending}`) ||
    (structured.paywalled && text.length < TEASER_LENGTH)
  ) {
    return {
      title,
      blocks,
      shortfall: { coverage: 'partial', reason: 'the rest is behind a paywall or a login' },
    };
  }
  return { title, blocks, leads };
}

function landingPage(title: string | null, blocks: Block[], { pdf, abstract }: Landing): Parsed {
  if (holdsPaper(blocks)) return { title, blocks, leads: { pdf } };
  const heading: Block = { kind: 'heading', text: 'Abstract' };
  return {
    title,
    blocks: abstract ? [heading, { kind: 'prose', text: abstract }] : blocks,
    shortfall: { coverage: 'abstract', reason: 'the page shows only the abstract' },
    leads: { pdf },
  };
}
