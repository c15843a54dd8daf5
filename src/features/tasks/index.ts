import type { Feature } from '../../core/feature.ts';
import { sendMessage, showReasoning, stopReply } from './dialogue.ts';
import { resumeTask, showTasks } from './switching.ts';

export { MAX_MESSAGE_LENGTH } from './dialogue.ts';
export * from './requests.ts';
export { switchedCard } from './switching.ts';
export * from './tasks.ts';
export * from './transcript.ts';
export * from './turns.ts';

export const tasksFeature: Feature = {
  operations: [showTasks, resumeTask, sendMessage, stopReply, showReasoning],
};
