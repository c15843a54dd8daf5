import { type Block, lengthOf } from '../blocks.ts';
import { all, metaOf, textOf } from './dom.ts';
import { toBlocks } from './to-blocks.ts';

const PUBLICATION_TAGS = ['doi', 'pdf_url', 'arxiv_id', 'abstract', 'journal_title', 'conference_title'];
const NOT_THE_BODY =
  /abstract|summary|references|bibliography|cit(ed|ations?|e this)|acknowledg|author|affiliation|rights|similar|related (articles|content)|recommended|about this|funding|ethics|availability|access/i;
const MIN_BODY_LENGTH = 4000;
const MIN_ABSTRACT_LENGTH = 100;

export interface Landing {
  pdf?: string;
  abstract?: string;
}

/** Publishers and repositories describe a paper in `citation_*` tags. Null for a page without them. */
export function landingOf(document: Document): Landing | null {
  if (!metaOf(document, ...PUBLICATION_TAGS.map((name) => `citation_${name}`))) return null;
  const shown = all(document, '[class*="abstract"], [class*="Abstract"], [id*="abstract"], [id^="Abs"]')
    .filter((element) => textOf(element).length >= MIN_ABSTRACT_LENGTH && !element.querySelector('h1'))
    .map((element) => toBlocks(element).filter(({ kind }) => kind !== 'heading'))
    .find((blocks) => lengthOf(blocks) < MIN_BODY_LENGTH);
  const abstract =
    metaOf(document, 'citation_abstract')?.replace(/<\/?(jats:)?p>/g, ' ') ??
    shown?.map(({ text }) => text).join('\n\n') ??
    metaOf(document, 'dc.description', 'dcterms.abstract');
  return {
    pdf: metaOf(document, 'citation_pdf_url'),
    abstract: abstract?.replace(/^\s*abstract\s*[:.]\s*/i, '').trim(),
  };
}

/** Whether the page has the paper itself, and not only the matter around it, which can be long too. */
export function holdsPaper(blocks: readonly Block[]): boolean {
  let section = '';
  const body = blocks.filter(({ kind, text }) => {
    if (kind === 'heading') section = text;
    return kind === 'prose' && text.length > 200 && !NOT_THE_BODY.test(section);
  });
  return lengthOf(body) >= MIN_BODY_LENGTH;
}
