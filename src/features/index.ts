import type { Feature } from '../core/feature.ts';
import { conceptsFeature } from './concepts/index.ts';
import { helpFeature } from './help/index.ts';
import { sourcesFeature } from './sources/index.ts';
import { sparkFeature } from './spark/index.ts';
import { tasksFeature } from './tasks/index.ts';
import { usageFeature } from './usage/index.ts';

const explained = [sparkFeature, conceptsFeature, tasksFeature, usageFeature, sourcesFeature];

export const features: Feature[] = [...explained, helpFeature(explained)];
