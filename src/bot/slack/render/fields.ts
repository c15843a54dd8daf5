import type { Field } from '../../../core/card.ts';
import { oneLine } from '../../../core/text.ts';
import { textRun } from './inline.ts';
import { addElement, type Element, readElements, section } from './rich-text.ts';

/** About a line on a phone. */
const SHORT_FIELD = 44;

/** Short fields go a line each, beside their names. A blank line sets the others apart. */
export function fieldElements(fields: Field[], followsBody: boolean): Element[] {
  const elements: Element[] = [];
  let wasShort = false;
  for (const field of fields) {
    const name = oneLine(field.name);
    const value = readElements(field.value);
    const isLine = !field.value.includes('\n') && value[0]?.type === 'rich_text_section';
    const isShort = isLine && name !== '' && name.length + field.value.length <= SHORT_FIELD;
    const lead = textRun(followsBody && elements.length === 0 ? '\n' : '');
    const label = section([lead, textRun(isShort ? `${name}:` : name, { bold: true })]);
    if (name) addElement(elements, label, isShort && wasShort ? '\n' : '\n\n');
    for (const element of value) addElement(elements, element, isShort ? ' ' : '\n');
    wasShort = isShort;
  }
  return elements;
}
