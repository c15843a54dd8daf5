import type { Feature } from '../../core/feature.ts';
import { sendMessage, showReasoning, stopReply } from './dialogue.ts';
import { resumeTask, showTasks } from './switching.ts';

export { MAX_MESSAGE_LENGTH } from './dialogue.ts';
export { switchedCard } from './switching.ts';
export * from './tasks.ts';
export * from './transcript.ts';

export const tasksFeature: Feature = {
  operations: [showTasks, resumeTask, sendMessage, stopReply, showReasoning],
};
