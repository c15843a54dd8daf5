import type { Feature } from '../../core/feature.ts';
import { joinTwinSources } from './merge.ts';
import { dropUnusedUploads } from './uploads.ts';

export * from './key-points.ts';
export * from './material.ts';
export { twinSources } from './merge.ts';
export * from './sources.ts';
export * from './uploads.ts';

export const sourcesFeature: Feature = { schedules: [dropUnusedUploads], merge: joinTwinSources };
