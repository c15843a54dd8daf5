import type { Parsed } from '../blocks.ts';
import { all, removeAll, textOf } from './dom.ts';
import { toBlocks } from './to-blocks.ts';

/**
 * LaTeXML, which makes arXiv's HTML, marks the paper exactly. Readability would guess, and lose
 * appendices, equations and the references.
 */
export function parseLatexml(paper: Element): Parsed {
  removeAll(paper, 'nav, .ltx_TOC, .ltx_ERROR, .ltx_note_mark, .ltx_tag_note, .ltx_note_type, .ltx_tag_item');
  removeAll(paper, '.ltx_bib_cited, .ltx_title .ltx_note, .ltx_title .ltx_pubnotes');
  for (const note of all(paper, '.ltx_note')) note.replaceWith(textOf(note) && ` [${textOf(note)}]`);
  // Equations are tables only for the sake of alignment.
  for (const equation of all(paper, 'table.ltx_eqn_table')) {
    const rows = all(equation, 'tr').map((row) => [...row.children].map(textOf).filter(Boolean).join(' '));
    replaceTag(equation, 'pre').textContent = rows.join('\n');
  }
  // "Theorem 1" and "Proof" open a paragraph; they do not name all that follows.
  for (const label of all(paper, '.ltx_title_theorem, .ltx_title_proof, .ltx_runin, .ltx_title_paragraph')) {
    replaceTag(label, 'p');
  }
  const heading = paper.querySelector('.ltx_title_document');
  const title = heading && toBlocks(heading)[0]?.text;
  heading?.remove();
  return {
    title: title ?? null,
    blocks: toBlocks(paper),
    leads: { titleIsGuess: !title || /[$\\]/.test(title) },
  };
}

function replaceTag(element: Element, tag: string): Element {
  const replacement = element.ownerDocument.createElement(tag);
  replacement.append(...element.childNodes);
  element.replaceWith(replacement);
  return replacement;
}
