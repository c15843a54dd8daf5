import { Refusal } from './world.ts';

// What Discord checks in a body. The figures are written out here, apart from the adapter's own.

export function demand(condition: unknown, problem: string) {
  if (!condition) throw new Refusal(400, 50035, `Invalid Form Body: ${problem}`, true);
}

const lengthOf = (text) => [...(text ?? '')].length;

export function checkText(text, name: string, max: number, required = false) {
  demand(lengthOf(text) <= max, `${name} is longer than ${max}`);
  demand(!required || text?.trim(), `${name} is required`);
}

function checkUnique(values, name: string) {
  demand(new Set(values).size === values.length, `${name} is duplicated`);
}

export function checkMessage({ content, embeds, components, files }) {
  checkText(content, 'content', 2000);
  demand(embeds.length <= 10, 'more than 10 embeds');
  demand(lengthOf(embeds.flatMap(checkEmbed).join('')) <= 6000, 'embeds exceed 6000 characters');
  demand(components.length <= 5, 'more than 5 rows');
  for (const row of components) {
    demand(
      row.type === 1 && row.components.length >= 1 && row.components.length <= 5,
      'a row needs 1 to 5 buttons',
    );
  }
  const buttons = components.flatMap((row) => row.components);
  for (const button of buttons) {
    checkText(button.label, 'label', 80, true);
    checkText(button.custom_id, 'custom_id', 100, true);
  }
  checkUnique(
    buttons.map((button) => button.custom_id),
    'custom_id',
  );
  if (files.some((file) => file.size > 10 * 2 ** 20))
    throw new Refusal(413, 40005, 'Request entity too large');
  if (!content.trim() && embeds.length + buttons.length + files.length === 0) {
    throw new Refusal(400, 50006, 'Cannot send an empty message', true);
  }
}

/** Gives the texts that count towards the total. */
function checkEmbed({ title, description, url, footer, fields = [] }) {
  checkText(title, 'title', 256);
  checkText(description, 'description', 4096);
  checkText(url, 'url', 2048);
  if (footer) checkText(footer.text, 'footer', 2048, true);
  demand(url === undefined || /^https?:\/\/[^\s/]+\.[^\s/]+\S*$/.test(url), 'url is not well formed');
  demand(title || description || footer || fields.length > 0, 'an embed is empty');
  demand(fields.length <= 25, 'more than 25 fields');
  for (const field of fields) {
    checkText(field.name, 'field name', 256, true);
    checkText(field.value, 'field value', 1024, true);
  }
  return [title, description, footer?.text, ...fields.flatMap((field) => [field.name, field.value])];
}

export function checkModal({ custom_id, title, components }) {
  checkText(custom_id, 'custom_id', 100, true);
  checkText(title, 'title', 45, true);
  demand(components.length >= 1 && components.length <= 5, 'a modal needs 1 to 5 components');
  for (const { type, label, component } of components) {
    demand(type === 18 && component?.type === 4, 'a modal holds labelled text inputs');
    checkText(label, 'label', 45, true);
    checkText(component.custom_id, 'custom_id', 100, true);
    const { max_length = 4000 } = component;
    demand(max_length >= 1 && max_length <= 4000, 'max_length is out of range');
    checkText(component.value, 'value', max_length);
  }
  checkUnique(
    components.map(({ component }) => component.custom_id),
    'custom_id',
  );
}

export function checkCommands(commands) {
  demand(commands.length <= 100, 'more than 100 commands');
  for (const entries of [commands, ...commands.map((command) => command.options ?? [])]) {
    demand(entries === commands || entries.length <= 25, 'more than 25 options');
    checkUnique(
      entries.map((entry) => entry.name),
      'name',
    );
    for (const { name, description } of entries) {
      demand(/^[-_\p{Ll}\p{Lo}\p{N}]{1,32}$/u.test(name), `${name} is not a valid name`);
      checkText(description, 'description', 100, true);
    }
  }
}
