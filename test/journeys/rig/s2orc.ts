import { readFileSync } from 'node:fs';
import { dataPath } from '../../data.ts';

/** Lo et al., ACL 2020, from the evaluation data. */
export const readS2orc = () => readFileSync(dataPath('papers/2020.acl-main.447.pdf'));

export const S2ORC_TITLE = 'S2ORC: The Semantic Scholar Open Research Corpus';

/** A reader's three messages. The second is mistaken: the full text covers about a tenth of the papers. */
export const EXCHANGES = [
  'S2ORC is a huge corpus of academic papers where the citations in the text are linked to the papers they point to.',
  'They have the parsed full text for all 81 million papers, taken from the PDFs with GROBID.',
  'For the bibliography linking they compare the titles using character trigrams, with a Jaccard index and containment.',
];
