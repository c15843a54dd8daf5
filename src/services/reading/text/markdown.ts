import { Marked } from 'marked';
import type { Block } from '../blocks.ts';
import { parseDocument, removeAll } from '../html/dom.ts';
import { toBlocks } from '../html/to-blocks.ts';

const MATHS = /^(\$\$[^$]{1,5000}\$\$|\$(?![\s$])[^$\n]{1,500}(?<!\s)\$(?!\d)|\\\(.{1,500}?\\\))/;
const WIKI_LINK = /^(!?)\[\[(?:[^\]|\n]{1,200}\|)?([^\]\n]{1,200})\]\]/;
const FOOTNOTE = /^\[\^([^\]\s]{1,50})\]/;
const TAG = /<\/?([a-z][\w-]*)[^<>]*>/gi;
const HTML_TAGS = new Set(
  `a abbr b blockquote br center cite code dd del details div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i
  iframe img input ins kbd li mark ol p picture pre s script section small source span strong style sub summary sup
  table tbody td th thead tr u ul video`.split(/\s+/),
);

const escapeHtml = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Syntax of note-taking apps that Markdown itself would mangle, such as the `*` and `_` in maths. */
function literal(source: string): { raw: string; text: string } | null {
  const maths = MATHS.exec(source);
  if (maths) return { raw: maths[0], text: maths[0] };
  const link = WIKI_LINK.exec(source);
  if (link) return { raw: link[0], text: link[1] ? '' : (link[2] ?? '') };
  const note = FOOTNOTE.exec(source);
  return note && { raw: note[0], text: `[${note[1]}]` };
}

const markdown = new Marked({
  extensions: [
    {
      name: 'literal',
      level: 'inline',
      start: (source) => /\$|!?\[[[^]|\\\(/.exec(source)?.index,
      tokenizer(source) {
        const found = literal(source);
        return found ? { type: 'literal', ...found } : undefined;
      },
      renderer: (token) => escapeHtml(token.text),
    },
  ],
  renderer: {
    // `List<String>` and `<your name>` are the writer's words, not markup.
    html: ({ text }) =>
      text.replace(TAG, (tag, name) => (HTML_TAGS.has(name.toLowerCase()) ? tag : escapeHtml(tag))),
  },
  tokenizer: {
    // `[^1]: word` is a footnote, which would vanish as the definition of a link.
    def: (source) => (FOOTNOTE.test(source) ? undefined : false),
  },
});

export function markdownBlocks(text: string): (Block & { tag: string })[] {
  const { body } = parseDocument(`<body>${markdown.parse(text, { async: false })}`);
  removeAll(body, 'script, style');
  return toBlocks(body);
}
