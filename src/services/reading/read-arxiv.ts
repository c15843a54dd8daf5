import { UserError } from '../../core/errors.ts';
import type { Reading } from '../../core/reading.ts';
import { abstractOnly, asTitle, unread } from './assemble.ts';
import { type Errand, expected, extractDownload, failed } from './errand.ts';

/** A failed conversion to HTML leaves a stub, such as a title and a pointer to the PDF. */
const STUB_LENGTH = 3000;

/** HTML keeps the maths and the structure, so it comes first; then the PDF; then the abstract. */
export async function readArxiv(errand: Errand, id: string): Promise<Reading> {
  const { arxiv, signal } = errand;
  const read = (view: 'html' | 'pdf' | 'abs') =>
    arxiv
      .download(view, id, signal)
      .then((download) => extractDownload(errand, download))
      .catch((error) => failed(errand, error));
  const lookUp = () => arxiv.lookUp(id, signal).catch(expected);

  const html = await read('html');
  const htmlLength = html.reading.coverage === 'full' ? html.reading.text.length : 0;
  const pdf = htmlLength < STUB_LENGTH ? await read('pdf') : null;
  const pdfLength = pdf?.reading.pageCount ? pdf.reading.text.length : 0;

  if (htmlLength || pdfLength) {
    const { reading, leads } = pdf && pdfLength > htmlLength ? pdf : html;
    // Asking costs three seconds, so a title that the paper itself confirms is taken as it is.
    const entry = leads.titleIsGuess || reading.title === errand.name ? await lookUp() : null;
    return entry && !(entry instanceof UserError) ? { ...reading, title: asTitle(entry.title) } : reading;
  }

  const why = pdf?.reading.reason ?? 'arXiv sent something else';
  const reason = `the PDF could not be read, since ${why}`;
  const entry = await lookUp();
  if (!entry) return unread(errand.name, `arXiv has no paper ${id}`);
  if (!(entry instanceof UserError)) return abstractOnly(entry, reason);
  const { reading } = await read('abs');
  return reading.coverage === 'abstract' ? { ...reading, reason } : unread(errand.name, why);
}
