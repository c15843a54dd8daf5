import { open } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 1024 * 1024;

/** The lines of a text file that are not blank, trimmed, however it was saved: gzip, UTF-16, a BOM, CRLF or CR. */
export async function* readLines(path: string, maxFirstLine: number): AsyncGenerator<string> {
  let line = '';
  let limit = maxFirstLine;
  for await (const text of decode(await openBytes(path))) {
    const [first = '', ...others] = text.split(/[\r\n]/);
    line += first;
    for (const next of others) {
      if (line.trim()) {
        limit = Number.POSITIVE_INFINITY;
        yield line.trim();
      }
      line = next;
    }
    // Some other kind of file may have no line end for gigabytes.
    if (line.length > limit) break;
  }
  if (line.trim()) yield line.trim();
}

async function openBytes(path: string): Promise<Readable> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).catch(async (error) => {
    await file.close();
    throw error;
  });
  const bytes = file.createReadStream({ start: 0, highWaterMark: CHUNK_BYTES });
  // A failure anywhere in the pipeline reaches whoever reads its end.
  return buffer.toString('hex') === '1f8b' ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

async function* decode(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const byMark: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(byMark[chunk.toString('hex', 0, 2)] ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
