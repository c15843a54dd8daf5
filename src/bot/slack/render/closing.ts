import type { types } from '@slack/bolt';
import { inGroupsOf } from '../../markdown/lay-out.ts';
import type { Outgoing, OutgoingButton } from '../../platform.ts';
import { LIMITS } from './limits.ts';
import { plainText } from './plain-text.ts';

/** Begins a button's `action_id`. Buttons outlive releases, so these never change. */
export const ACTION_PREFIX = { click: 'click:', form: 'form:' } as const;

/** The note and the buttons, which also end a stream. */
export function closingBlocks({ note, buttons = [] }: Outgoing): types.KnownBlock[] {
  const blocks: types.KnownBlock[] = [];
  if (note) blocks.push({ type: 'context', elements: [plainText(note, LIMITS.fallbackText)] });
  for (const group of inGroupsOf(LIMITS.buttonsPerBlock, buttons)) {
    blocks.push({ type: 'actions', elements: group.map(renderButton) });
  }
  return blocks;
}

function renderButton({ id, label, style, opensForm }: OutgoingButton): types.Button {
  return {
    type: 'button',
    action_id: ACTION_PREFIX[opensForm ? 'form' : 'click'] + id,
    text: plainText(label, LIMITS.buttonLabel),
    ...(style && { style }),
  };
}
