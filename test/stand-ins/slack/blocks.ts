import { demand, Refusal, type World } from './world.ts';

const MENTION = /<(?:@[UW][A-Z0-9]+|!(?:here|channel|everyone|subteam\^\w+))(?:\|[^>]*)?>/g;
/** Slack looks for these in mrkdwn that is not `verbatim`. */
const BARE_MENTION = /(?<!\S)@(?:here|channel|everyone)\b/g;
const CODE = /^[ >]*(`{3,}|~{3,})[\s\S]*?(?:^[ >]*\1|$(?![\s\S]))|(?<![\\`])(`+)[^`][\s\S]*?\2/gm;
const LIVE_ELEMENTS = ['user', 'usergroup', 'broadcast'];
const SURFACES = { markdown: ['message'], input: ['modal', 'home'] };

const valid = (holds: unknown, rule: string) => demand(holds, 'invalid_blocks', rule);
const fits = (text: unknown, most: number, what: string) =>
  valid(
    typeof text === 'string' && text.length > 0 && text.length <= most,
    `${what} takes 1 to ${most} characters`,
  );
const holds = (list: unknown, most: number, what: string) =>
  valid(Array.isArray(list) && list.length > 0 && list.length <= most, `${what} takes 1 to ${most} items`);
const unique = (ids: unknown[], what: string) =>
  valid(new Set(ids.filter(Boolean)).size === ids.filter(Boolean).length, `${what} must be unique`);

export function checkText(object, most: number, what: string, types = ['plain_text']) {
  valid(types.includes(object?.type), `${what} must be ${types.join(' or ')}`);
  fits(object.text, most, what);
}

const anyText = (object, most: number, what: string) =>
  checkText(object, most, what, ['plain_text', 'mrkdwn']);

function checkButton(button) {
  valid(button.type === 'button', `unknown element ${button.type}`);
  checkText(button.text, 75, 'a button');
  fits(button.action_id, 255, 'action_id');
  if (button.value !== undefined) fits(button.value, 2000, 'a value');
  valid([undefined, 'primary', 'danger'].includes(button.style), 'unknown button style');
}

const CHECKS = {
  divider() {},
  header: ({ text }) => checkText(text, 150, 'a header'),
  markdown: ({ text }) => fits(text, 12_000, 'a markdown block'),
  rich_text: ({ elements }) => holds(elements, Infinity, 'rich text'),
  table: ({ rows }) => holds(rows, 100, 'a table'),
  section({ text, fields, accessory }) {
    if (text || !fields) anyText(text, 3000, 'a section');
    if (fields) holds(fields, 10, 'fields');
    for (const field of fields ?? []) anyText(field, 2000, 'a field');
    if (accessory) checkButton(accessory);
  },
  context({ elements }) {
    holds(elements, 10, 'a context');
    for (const element of elements) anyText(element, 3000, 'a context');
  },
  actions({ elements }) {
    holds(elements, 25, 'an actions block');
    elements.forEach(checkButton);
    unique(
      elements.map((element) => element.action_id),
      'action_id',
    );
  },
  image({ alt_text, slack_file, image_url }, world: World) {
    fits(alt_text, 2000, 'alt_text');
    valid(image_url || world.files.get(slack_file?.id)?.isComplete, 'an image needs a finished upload');
  },
  input({ label, element }) {
    checkText(label, 2000, 'a label');
    valid(element?.type === 'plain_text_input', 'unknown input');
    valid(!(element.max_length > 3000), 'max_length is at most 3000');
    valid(!(element.initial_value?.length > (element.max_length ?? 3000)), 'initial_value is too long');
  },
};

export function checkBlocks(world: World, blocks, surface: 'message' | 'modal' | 'home') {
  valid(Array.isArray(blocks), 'blocks must be a list');
  valid(blocks.length <= (surface === 'message' ? 50 : 100), 'too many blocks');
  unique(
    blocks.map((block) => block.block_id),
    'block_id',
  );
  for (const block of blocks) {
    valid(
      CHECKS[block.type] && (SURFACES[block.type]?.includes(surface) ?? true),
      `no ${block.type} block in a ${surface}`,
    );
    if (block.block_id !== undefined) fits(block.block_id, 255, 'block_id');
    CHECKS[block.type](block, world);
  }
  if (surface !== 'message') return;
  const markdown = blocks.flatMap((block) => (block.type === 'markdown' ? block.text : [])).join('');
  if (markdown.length > 12_000 || readBlocks(blocks).length > 13_200)
    throw new Refusal('msg_blocks_too_long', 'the blocks hold too much text');
}

function descendants(node): { type?: string; text?: unknown; verbatim?: boolean }[] {
  if (!node || typeof node !== 'object') return [];
  return [node, ...Object.values(node).flatMap(descendants)];
}

export function liveMentions({ text = '', blocks = [] }): string[] {
  const inBlocks = descendants(blocks).flatMap((node) => {
    if (LIVE_ELEMENTS.includes(node.type)) return [node.type];
    if (node.type === 'markdown') return String(node.text).replace(CODE, '').match(MENTION) ?? [];
    if (node.type !== 'mrkdwn') return [];
    const patterns = node.verbatim ? [MENTION] : [MENTION, BARE_MENTION];
    return patterns.flatMap((pattern) => String(node.text).match(pattern) ?? []);
  });
  return [...(text.match(MENTION) ?? []), ...inBlocks];
}

const decode = (text: string) =>
  text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

export const readMrkdwn = (text: string) =>
  decode(text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target, label) => label ?? target));

function read(node): string {
  if (!node || node.type === 'actions') return '';
  if (node.type === 'mrkdwn') return readMrkdwn(node.text);
  if (node.type === 'markdown') return decode(node.text);
  if (typeof node.text === 'string') return node.text;
  if (node.type === 'link') return node.url;
  const children = [
    node.text,
    ...(node.fields ?? []),
    ...(node.elements ?? []),
    ...(node.rows?.flat() ?? []),
  ];
  const isInline = /^rich_text_(section|quote|preformatted)$/.test(node.type);
  return children
    .map(read)
    .filter(Boolean)
    .join(isInline ? '' : '\n');
}

/** Every text of the blocks, a line each. Markdown keeps its marks. */
export const readBlocks = (blocks): string => read({ elements: blocks });

export const buttonsOf = (blocks) =>
  blocks.flatMap((block) => (block.type === 'actions' ? block.elements : (block.accessory ?? [])));

export function findButton(blocks, label: string | RegExp) {
  return buttonsOf(blocks).find(({ text }) =>
    typeof label === 'string' ? text.text === label : label.test(text.text),
  );
}
