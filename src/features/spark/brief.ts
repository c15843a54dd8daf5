import type { Brief, Dialogue } from '../../core/agent.ts';
import type { Context } from '../../core/context.ts';
import { estimateTokens, tagged } from '../../core/model.ts';
import { shorten } from '../../core/text.ts';
import { conversationOf } from '../conversations/index.ts';
import {
  fitPassages,
  isBackMatter,
  keyPointsOf,
  labelled,
  type Material,
  materialOf,
  openingOf,
  type Source,
  type SourcePassage,
} from '../sources/index.ts';
import { taskOf } from '../tasks/index.ts';
import { userOf } from '../users/index.ts';
import { questionAtIssue } from './cues.ts';

const MAX_TOKENS = 5000;
const MAX_RECALLED_PASSAGES = 8;

const COVERAGE: Record<Source['coverage'], string> = {
  full: 'read in full',
  partial: 'read only in part',
  abstract: 'only its abstract could be read, so claim nothing about the rest',
  none: 'it could not be read, so claim nothing about what it says',
};

/** The headings of the main source, each with the page on which it begins. */
export function outlineOf({ sources, passages }: Material): string[] {
  const pages = new Map<string, number | null>();
  for (const passage of passages) {
    const { sourceId, section, page } = passage;
    if (sourceId !== sources[0]?.id || !section || pages.has(section) || isBackMatter(passage)) continue;
    pages.set(section, page);
  }
  return [...pages].map(([section, page]) => shorten(section, 70) + (page ? ` (p. ${page})` : ''));
}

/** What the user just said counts most. The question that they answer tells what a short answer is about. */
function passagesAtIssue(material: Material, dialogue: Dialogue): SourcePassage[] {
  const { earlier, unanswered } = dialogue;
  const said = unanswered.filter(({ cue }) => !cue).map(({ text }) => text);
  const matches = material.search([
    [said.join('\n'), 1],
    [questionAtIssue(dialogue), said.length > 0 ? 0.4 : 1],
    [earlier.findLast(({ role, cue }) => role === 'user' && !cue)?.text ?? '', 0.2],
  ]);
  return matches.filter((passage) => !isBackMatter(passage)).slice(0, MAX_RECALLED_PASSAGES);
}

export async function brief(ctx: Context, dialogue: Dialogue, room: number): Promise<Brief> {
  const { background, recalled } = await briefOnSources(ctx, dialogue, room);
  const { interests } = await userOf(ctx.db, ctx.userId);
  if (interests.length === 0 || (await conversationOf(ctx)).shared) return { background, recalled };
  const note = `Where an example helps, take it from what the user is interested in: ${shorten(interests.join(', '), 300)}`;
  return { background: `${background}\n\n${tagged('note', note)}`, recalled };
}

async function briefOnSources(ctx: Context, dialogue: Dialogue, room: number): Promise<Brief> {
  const material = await materialOf(ctx);
  const tokens = Math.min(room, MAX_TOKENS);
  const list = (passages: SourcePassage[]) => passages.map(labelled).join('\n\n');
  const heading = material.sources
    .map(({ title, coverage }) => `Title: ${title} (${COVERAGE[coverage]})`)
    .join('\n');

  if (material.sources.length === 0) {
    const { title } = await taskOf(ctx);
    const topic = `Topic: ${title}\nThere is no source. Rely on well-established knowledge, and cite nothing.`;
    const naming = 'Begin your reply with [TITLE: a name for the topic in two to six words].';
    return { background: tagged('source', topic), recalled: title.endsWith('…') ? naming : '' };
  }

  const whole = fitPassages(material, material.passages, tokens);
  if (whole.length === material.passages.length) {
    return { background: tagged('source', `${heading}\n\n${list(whole)}`.trim()), recalled: '' };
  }

  const opening = fitPassages(material, openingOf(material), tokens / 4);
  const outline = shorten(outlineOf(material).join('; '), Math.floor(tokens / 3));
  const background = tagged(
    'source',
    [heading, outline && `Sections: ${outline}`, list(opening)].filter(Boolean).join('\n\n'),
  );
  const atIssue = passagesAtIssue(material, dialogue);
  // Few words in common, as with a primer or another language: the source's own key passages fill in.
  const fillers =
    atIssue.length < MAX_RECALLED_PASSAGES ? keyPointsOf(material).map(({ passage }) => passage) : [];
  const wanted = [...new Set([...atIssue, ...fillers])].filter((passage) => !opening.includes(passage));
  const recalled = fitPassages(
    material,
    wanted.slice(0, MAX_RECALLED_PASSAGES),
    tokens - estimateTokens(background),
  );
  return { background, recalled: recalled.length > 0 ? tagged('passages', list(recalled)) : '' };
}
