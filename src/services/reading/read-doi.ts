import { z } from 'zod';
import type { Reading } from '../../core/reading.ts';
import { oneLine } from '../../core/text.ts';
import { abstractOnly, unread } from './assemble.ts';
import { type Errand, expected } from './errand.ts';

const MAX_RECORD_BYTES = 2 ** 21;

// Titles and abstracts are registered with JATS markup in them.
const plain = z.string().transform((text) =>
  oneLine(
    text
      .replace(/^\s*<jats:title>[^<]*<\/jats:title>/, '')
      .replace(/<\/(jats:)?(p|title)>/g, ' ')
      .replace(/<\/?[a-z][^<>]*>/g, '')
      .replace(/&(lt|gt|amp);/g, (_, name) => (name === 'lt' ? '<' : name === 'gt' ? '>' : '&')),
  ),
);
const recordSchema = z.object({ title: plain, abstract: plain.optional() });

export function resolverAddress({ config }: Errand, doi: string): string {
  return `${config.DOI_URL}/${doi.split('/').map(encodeURIComponent).join('/')}`;
}

/** Publishers often turn programs away, but the DOI's own record has the title and often the abstract. */
export async function readDoiRecord(errand: Errand, doi: string, reason: string): Promise<Reading | null> {
  const answer = await errand.visit
    .get(resolverAddress(errand, doi), { accept: 'application/vnd.citationstyles.csl+json' })
    .catch(expected);
  if (answer instanceof Error || !answer.bytes || answer.bytes.length > MAX_RECORD_BYTES) return null;
  const record = recordSchema.safeParse(parseJson(answer.bytes)).data;
  if (!record?.title) return null;
  const { title, abstract } = record;
  return abstract ? abstractOnly({ title, abstract }, reason) : unread(title, reason);
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(Buffer.from(bytes).toString());
  } catch {
    return null;
  }
}
