import { all, removeAll, tagOf, textOf } from './dom.ts';

const UNSEEN = '.sr-only, .visually-hidden, .screen-reader-text, .mw-editsection, .headerlink, template';
const LINE_NUMBERS =
  'td.linenos, td.gutter, td.rouge-gutter, pre .lineno, pre .linenos, pre .line-numbers-rows';
const DRAWN_MATHS = '.katex-html, .MathJax_Preview, .MathJax, .MathJax_Display, .mwe-math-element img';

/** Saves, as plain text, what Readability would drop or garble: maths and code. */
export function prepare(document: Document): void {
  writeMaths(document);
  removeAll(document, `script, style, svg, ${UNSEEN}, ${LINE_NUMBERS}`);
  for (const listing of all(document, 'pre')) {
    // Readability would take a highlighter's `class="comment"` for readers' comments.
    for (const token of all(listing, '[class], [id]')) {
      token.removeAttribute('class');
      token.removeAttribute('id');
    }
  }
}

function writeMaths(document: Document): void {
  for (const math of all(document, 'math')) {
    const annotation = math.querySelector('annotation[encoding="application/x-tex"]');
    const tex = math.getAttribute('alttext')?.trim() || textOf(annotation);
    // Renderers hide the MathML and show a drawing beside it, so their whole wrapper goes.
    const wrapper = math.closest('.katex, .mwe-math-element, mjx-container') ?? math;
    wrapper.replaceWith(tex ? asTex(tex) : linear(math));
  }
  for (const script of all(document, 'script[type^="math/tex"]')) script.replaceWith(asTex(textOf(script)));
  for (const image of all(document, 'img.latex[alt], img.math[alt], .math img[alt]')) {
    image.replaceWith(asTex(image.getAttribute('alt') ?? ''));
  }
  removeAll(document, DRAWN_MATHS);
}

function asTex(source: string): string {
  const tex = source.replace(/(?<!\\)%\n/g, '').replace(/^\{\\displaystyle\s*(.*)\}$/s, '$1');
  return `$${tex.replaceAll('\\displaystyle', '').trim()}$`;
}

/** MathML without its TeX source, in one line that keeps powers, indices and fractions apart. */
function linear(element: Element): string {
  const parts = [...element.children].map(linear);
  const [first, second, third] = parts.map((part) => (part.length > 1 ? `(${part})` : part));
  const forms: Record<string, string> = {
    msup: `${parts[0]}^${second}`,
    msub: `${parts[0]}_${second}`,
    msubsup: `${parts[0]}_${second}^${third}`,
    mfrac: `${first}/${second}`,
    msqrt: `√(${parts.join('')})`,
    annotation: '',
    'annotation-xml': '',
  };
  return forms[tagOf(element)] ?? (parts.length > 0 ? parts.join('') : textOf(element));
}
