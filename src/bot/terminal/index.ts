export { chat } from './chat.ts';
export { plain, printable } from './markdown.ts';
export { renderCard } from './render.ts';
export { runOperation } from './run.ts';
