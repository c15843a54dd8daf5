export { ACTION_PREFIX, closingBlocks } from './closing.ts';
export { layOut } from './lay-out.ts';
export { renderMessage } from './message.ts';
export { streamText } from './stream-text.ts';
export { fitsForm, renderForm, renderHome } from './views.ts';
