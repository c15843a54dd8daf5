import type { types } from '@slack/bolt';
import type { Form, FormField } from '../../../core/card.ts';
import type { Outgoing } from '../../platform.ts';
import { closingBlocks } from './closing.ts';
import { layOut } from './lay-out.ts';
import { LIMITS } from './limits.ts';
import { renderMessage } from './message.ts';
import { plainText } from './plain-text.ts';

const CUT_SHORT = 'There is more than fits on this page.';

/** Whether Slack can show every value whole. Submitting a shortened one would lose the rest. */
export function fitsForm({ fields }: Form): boolean {
  return fields.every(({ value }) => value.length <= LIMITS.formValue);
}

/** Each input's `block_id` and `action_id` are its field's name. */
export function renderForm({ title, fields }: Form, privateMetadata: string): types.ModalView {
  return {
    type: 'modal',
    private_metadata: privateMetadata,
    title: plainText(title, LIMITS.formTitle),
    submit: plainText('Save', LIMITS.formTitle),
    close: plainText('Cancel', LIMITS.formTitle),
    blocks: fields.map(renderInput),
  };
}

function renderInput({ name, label, value, maxLength, multiline, optional }: FormField): types.InputBlock {
  return {
    type: 'input',
    block_id: name,
    label: plainText(label, LIMITS.formLabel),
    optional: Boolean(optional),
    element: {
      type: 'plain_text_input',
      action_id: name,
      multiline: Boolean(multiline) || value.includes('\n'),
      max_length: Math.min(Math.max(maxLength, value.length), LIMITS.formValue),
      ...(value && { initial_value: value }),
    },
  };
}

/** The cards one below another, as many of their parts as a view holds. */
export function renderHome(cards: Outgoing[]): types.HomeView {
  const blocks: types.KnownBlock[] = [];
  for (const part of cards.flatMap(layOut)) {
    const more = part.file ? [] : renderMessage(part).blocks;
    if (part.file || blocks.length + more.length >= LIMITS.viewBlocks) {
      return { type: 'home', blocks: [...blocks, ...closingBlocks({ note: CUT_SHORT })] };
    }
    blocks.push(...more);
  }
  return { type: 'home', blocks };
}
