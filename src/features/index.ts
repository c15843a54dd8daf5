import type { Feature } from '../core/feature.ts';
import { conceptsFeature } from './concepts/index.ts';
import { conversationsFeature } from './conversations/index.ts';
import { helpFeature } from './help/index.ts';
import { bareLinkCodes, linkingFeature } from './linking/index.ts';
import { sourcesFeature } from './sources/index.ts';
import { sparkFeature } from './spark/index.ts';
import { tasksFeature } from './tasks/index.ts';
import { usageFeature } from './usage/index.ts';
import { usersFeature } from './users/index.ts';

// Help, the dashboard and the merging of users go through them in this order.
const own = [
  sparkFeature,
  tasksFeature,
  conceptsFeature,
  sourcesFeature,
  conversationsFeature,
  usageFeature,
  usersFeature,
];
const explained = [...own, linkingFeature(own)];

export const features: Feature[] = [bareLinkCodes, ...explained, helpFeature(explained)];
