import type { Feature } from '../../core/feature.ts';
import { continueTask, offerContinuation } from './continuing.ts';
import { feynman } from './feynman.ts';
import { interpret } from './interpret.ts';
import { readSource } from './read-source.ts';
import { anotherIdea, saveSession } from './save.ts';
import { addSource, offerSource, sendUpload } from './source-choice.ts';
import { startSpark } from './start.ts';
import { requestSave, searchSource } from './tools.ts';
import { writeUp } from './write-up.ts';

export const sparkFeature: Feature = {
  operations: [
    startSpark,
    saveSession,
    anotherIdea,
    writeUp,
    offerContinuation,
    continueTask,
    offerSource,
    addSource,
    readSource,
    sendUpload,
    searchSource,
    requestSave,
  ],
  agents: [feynman],
  reactions: { '✅': saveSession.name },
  interpret,
};
