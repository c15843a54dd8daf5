import type { Feature } from '../../core/feature.ts';
import { checkConcept, showCheck } from './check.ts';
import { correctInsight, defendInsight, editConcept, undoConcept } from './editing.ts';
import { listConcepts, recentConcepts, saveConcept, showConcept } from './library.ts';
import { followTwinSources } from './merge.ts';

export { conceptCard, quoted } from './cards.ts';
export * from './concepts.ts';
export * from './explanation.ts';

export const conceptsFeature: Feature = {
  operations: [
    listConcepts,
    showConcept,
    saveConcept,
    editConcept,
    undoConcept,
    checkConcept,
    showCheck,
    correctInsight,
    defendInsight,
  ],
  dashboard: recentConcepts,
  merge: followTwinSources,
};
