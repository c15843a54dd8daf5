export { type Answer, answer, vetted } from './answer.ts';
export { type Assignment, assignAgent } from './router.ts';
export type { TurnEvent, TurnSetting } from './setting.ts';
