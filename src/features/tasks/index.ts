import type { Feature } from '../../core/feature.ts';
import { sendMessage, showReasoning, stopReply } from './dialogue.ts';
import { dropUnusedPictures } from './pictures.ts';
import { openTasks, resumeTask, showTasks } from './switching.ts';
import { relabelTwins } from './tasks.ts';

export { MAX_MESSAGE_LENGTH } from './dialogue.ts';
export * from './pictures.ts';
export * from './requests.ts';
export { switchedCard } from './switching.ts';
export * from './tasks.ts';
export * from './transcript.ts';
export * from './turns.ts';

export const tasksFeature: Feature = {
  operations: [showTasks, resumeTask, sendMessage, stopReply, showReasoning],
  schedules: [dropUnusedPictures],
  dashboard: openTasks,
  merge: relabelTwins,
};
