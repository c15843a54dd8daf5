import { z } from 'zod';
import type { Card } from '../../core/card.ts';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import type { Link } from '../../core/reading.ts';
import { shorten } from '../../core/text.ts';
import { findLinks, parseLink } from '../../services/links/index.ts';
import { countWords } from '../search/index.ts';
import {
  addMessage,
  asTitle,
  describeTask,
  MAX_MESSAGE_LENGTH,
  pictureIds,
  request,
  startTask,
  taskOf,
} from '../tasks/index.ts';
import { topicOpening } from './opening.ts';

const MAX_SOURCES_AT_ONCE = 10;
/** More words than a name for something has: the user has begun to explain. */
const MAX_TOPIC_WORDS = 14;
/** Beside a source, more words than “have a look at this”. */
const MAX_ASIDE_WORDS = 5;
/** An address or a path that is no web link, and surely no topic either. */
const UNREACHABLE =
  /^([a-z][a-z\d+.-]*:\/\/\S*|([~./\\]|[a-z]:\\).*\.(pdf|md|txt|html?)|\S+\.(pdf|md|txt))$/i;

export const uploadRef = z.object({ id: z.uuid(), name: z.string() });

export const sourceRefs = z.object({
  url: z.string().trim().max(MAX_MESSAGE_LENGTH).default('').describe('A link, arXiv id, DOI or topic'),
  uploads: z.array(uploadRef).default([]),
});
type SourceRefs = z.output<typeof sourceRefs>;

/** The distinct links in a text, and the words around them. */
export function separateLinks(text: string): { links: Link[]; words: string } {
  const whole = parseLink(text);
  if (whole) return { links: [whole], words: '' };
  const found = findLinks(text);
  const words = found.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const links = [...new Map(found.map(({ link }) => [link.identity, link])).values()];
  return { links, words: /[\p{L}\p{N}]/u.test(words) ? words.trim() : '' };
}

/** What to have read, in order. */
export function readingsFor({ url, uploads }: SourceRefs) {
  const { links } = separateLinks(url);
  if (links.length + uploads.length > MAX_SOURCES_AT_ONCE) {
    throw new UserError(
      `That is more than ${MAX_SOURCES_AT_ONCE} sources at once. Send them in smaller groups.`,
    );
  }
  const ofLinks = links.map((link) => ({ name: link.url, input: { url: link.url } }));
  const ofFiles = uploads.map((upload) => ({ name: upload.name, input: { upload } }));
  return [...ofLinks, ...ofFiles];
}

export function readingNotice(names: string[]): Card {
  // The space keeps the dots out of a link.
  return { note: `Reading ${shorten(names.join(', '), 300)} …` };
}

const sparkInput = sourceRefs.extend({ pictures: pictureIds });

function workingTitle(refs: z.output<typeof sparkInput>): string {
  const [first] = readingsFor(refs);
  if (first) return asTitle(first.name);
  // A title that trails off is one that the model is asked to replace.
  if (refs.pictures.length > 0) return asTitle(`${shorten(refs.url, 60).replace(/…$/, '') || 'An image'}…`);
  if (!refs.url) {
    throw new UserError('What shall we work on? Give /spark a link, an arXiv id, a DOI, a file or a topic.');
  }
  const topic = shorten(refs.url, 100);
  if (UNREACHABLE.test(refs.url)) {
    throw new UserError(`I cannot open “${topic}”. Give me a whole http or https link, or the file itself.`);
  }
  return asTitle(topic);
}

export const startSpark = defineOperation({
  name: 'start_spark',
  description: 'Explain a paper, page or topic while I probe for gaps',
  command: {
    name: 'spark',
    leads: true,
    text: { name: 'url', description: 'A link, an arXiv id, a DOI or a topic' },
    file: 'A PDF, text or Markdown file, or an image',
  },
  input: sparkInput,
  startsTask: workingTitle,

  async run(outside, refs) {
    const readings = readingsFor(refs);
    const ctx = await startTask(outside, { kind: 'spark', stage: 'feynman', title: workingTitle(refs) });
    for (const { input } of readings) await request(ctx, { operation: 'read_source', input });
    const { words } = separateLinks(refs.url);
    const { pictures } = refs;
    if (
      pictures.length > 0 ||
      countWords(words) > (readings.length > 0 ? MAX_ASIDE_WORDS : MAX_TOPIC_WORDS)
    ) {
      await addMessage(ctx, { role: 'user', text: words, pictures, awaitsReply: true });
    }
    const task = await taskOf(ctx);
    const card =
      readings.length > 0 ? readingNotice(readings.map(({ name }) => name)) : topicOpening(ctx, task);
    return { result: describeTask(task), card: { ...card, taskId: task.id } };
  },
});
