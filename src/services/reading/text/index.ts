import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../../core/text.ts';
import { type Block, type Parsed, unreadable } from '../blocks.ts';
import { wallOf } from '../walls.ts';
import { markdownBlocks } from './markdown.ts';

const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w"'-][\w "'-]*[:=].*\n(?:.*\n){0,200}?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const SOURCE_CODE = /\.(py|r|sh|rb|pl|[jt]s|c|cpp|h|rs|go|java|tex|bib|ya?ml|toml|json|csv|tsv|log)$/i;
const HEADING = /^#{1,6}[ \t]+\S|^\S.*\n(={3,}|-{3,})[ \t]*$/m;
/** One short line that neither begins like an item nor ends like a sentence or a greeting. */
const TITLE_LINE = /^(?!\d+[.)] )[\p{Lu}\p{Lo}\d][^\n\t]{2,150}(?<![.,:;!。，：])$/u;
const MIN_WRAPPED_LINE = 45;

export function parseText(saved: string, { name, fetched }: { name: string; fetched: boolean }): Parsed {
  // Text from a terminal has colour codes, and pasted text has no-break spaces, which hide a list or a heading.
  const source = stripVTControlCharacters(saved).replace(/[\u00A0\u202F]/g, ' ');
  const wall = fetched && wallOf(source.length < 60 ? source.trim() : null, source, {});
  if (wall) return unreadable(wall);
  if (SOURCE_CODE.test(name))
    return { title: null, blocks: paragraphsOf(source).map((text) => ({ kind: 'lines', text })) };

  const [frontMatter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? [];
  const text = source.slice(frontMatter.length);
  const stated = titleIn(fields);
  const isMarkdown = /\.(md|markdown|mdx|qmd|rmd)$/i.test(name) || frontMatter !== '' || HEADING.test(text);
  if (!isMarkdown) return plainText(text);

  const blocks = markdownBlocks(text);
  const heading = blocks.find(({ kind }) => kind === 'heading');
  const title = stated ?? heading?.text ?? null;
  // The title is not part of the body, unless it is just the first of several sections, or all there is.
  const opensAlone = heading === blocks[0] && blocks.filter(({ tag }) => tag === heading?.tag).length === 1;
  return {
    title,
    blocks: opensAlone && heading?.text === title && blocks.length > 1 ? blocks.slice(1) : blocks,
  };
}

const paragraphsOf = (text: string) => text.replace(/^\s*\n/, '').split(/\n\s*\n/);

function plainText(text: string): Parsed {
  const blocks = paragraphsOf(text.trimEnd()).map(plainBlock);
  const opening = blocks[0]?.text ?? '';
  const isTitle = blocks.length > 1 && TITLE_LINE.test(opening);
  return isTitle ? { title: opening, blocks: blocks.slice(1) } : { title: null, blocks };
}

/** Prose that was wrapped to a width is joined again. Lists, verse and tables keep their lines. */
function plainBlock(paragraph: string): Block {
  const lines = paragraph
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const isWrapped = lines.slice(0, -1).every((line) => line.length >= MIN_WRAPPED_LINE && line.length < 120);
  const isLaidOut = lines.some((line) => /^\s*([-*•]|\d+[.)])\s|\S( {3}|\t)/.test(line));
  return isWrapped && !isLaidOut
    ? { kind: 'prose', text: oneLine(paragraph) }
    : { kind: 'lines', text: lines.join('\n') };
}

/** The `title` of YAML or TOML front matter: plain, quoted, or folded over indented lines. */
function titleIn(fields: string): string | null {
  const value = oneLine(/^title[ \t]*[:=](?:[ \t]*[>|][+-]?$)?(.*(?:\n[ \t]+.*)*)/im.exec(fields)?.[1] ?? '');
  const [, double, single] = /^"(.*)"|^'(.*)'/.exec(value) ?? [];
  return (double?.replace(/\\(["\\])/g, '$1') ?? single?.replaceAll("''", "'") ?? value) || null;
}
