import { isDeepStrictEqual } from 'node:util';
import type { Flavour } from './listing.ts';
import type { SeenRequest } from './request.ts';

interface Context {
  flavour: Flavour;
  /** The reasoning that was sent with each tool call, by the call's id. */
  signedReasoning: Map<string, unknown[]>;
}

/** The first thing in a request that a real service would refuse. */
export function findViolation(request: SeenRequest, context: Context): string | undefined {
  const format = request.body.response_format?.json_schema;
  const [first] = [
    ...checkFields(request, context),
    ...checkImages(request),
    ...checkOrder(request, context),
    ...checkToolCalls(request, context),
    ...(format?.strict ? checkStrictSchema(format.schema, 'schema', context) : []),
  ];
  return first;
}

function* checkFields({ body, messages, model }: SeenRequest, { flavour }: Context) {
  for (const field of ['reasoning', 'session_id', 'provider']) {
    if (flavour !== 'openrouter' && field in body) yield `Unrecognized request argument: ${field}`;
  }
  const cached = messages.filter((message) => message.cached);
  if (cached.length > 4) yield `At most 4 blocks may have cache_control, found ${cached.length}`;
  if (cached.length > 0 && !model.includes('/')) yield 'Unrecognized field: cache_control';
  if (body.tool_choice && !body.tools) yield 'A choice of tool was made with none declared';
  if (body.tools?.some((tool) => tool.function.parameters.type !== 'object'))
    yield 'Parameters must be an object';
  const format = body.response_format?.json_schema;
  if (format && format.schema.type !== 'object') yield 'The root of the output must be an object';
}

const IMAGE_STARTS = ['png;base64,iVBORw0KGg', 'jpeg;base64,/9j/', 'webp;base64,UklGR', 'gif;base64,R0lGOD'];

function* checkImages({ body }: SeenRequest) {
  for (const [at, { content }] of body.messages.entries()) {
    for (const part of Array.isArray(content) ? content : []) {
      if (part.type === 'text') {
        if (!part.text.trim()) yield `messages.${at}: a text block must not be empty`;
        continue;
      }
      const { url } = part.image_url;
      if (url.length > 5 * 2 ** 20) yield `messages.${at}: image exceeds 5 MB maximum`;
      if (!IMAGE_STARTS.some((start) => url.startsWith(`data:image/${start}`)))
        yield `messages.${at}: the image does not match its media type`;
    }
  }
}

function* checkOrder({ messages }: SeenRequest, { flavour }: Context) {
  for (const [at, { role, text, cached, pictures, toolCalls }] of messages.entries()) {
    const mayBeEmpty = !cached && (role === 'tool' || toolCalls.length > 0 || pictures > 0);
    if (pictures > 0 && role !== 'user') yield `messages.${at}: only the user may send images`;
    if (!text.trim() && !mayBeEmpty) yield `messages.${at}: text must not be empty`;
    if (flavour === 'openrouter') continue;
    const previous = messages[at - 1]?.role;
    if (role === 'system' && at > 0) yield `messages.${at}: the system message must come first`;
    if (
      (role === previous && role !== 'tool') ||
      (role === 'assistant' && (previous ?? 'system') === 'system')
    ) {
      yield `messages.${at}: roles must alternate, beginning with the user`;
    }
  }
  const last = messages.findLast(({ role }) => role !== 'system');
  if (!last || last.role === 'assistant')
    yield "The conversation must end with the user's message or a result";
}

function* checkToolCalls({ body, messages }: SeenRequest, { signedReasoning }: Context) {
  const unanswered = new Set<string | undefined>();
  const turnStart = messages.findLastIndex(({ role }) => role === 'user');
  for (const [at, { role, toolCalls, toolCallId }] of messages.entries()) {
    if (role === 'tool' && !unanswered.delete(toolCallId))
      yield `messages.${at}: answers no call (${toolCallId})`;
    if (role !== 'tool' && unanswered.size > 0) yield `messages.${at}: call ${[...unanswered]} has no result`;
    for (const call of toolCalls) {
      if (!body.tools) yield `messages.${at}: holds a call, but the request declares nothing to call`;
      if (unanswered.has(call.id)) yield `messages.${at}: the id ${call.id} is used twice`;
      unanswered.add(call.id);
      try {
        JSON.parse(call.arguments);
      } catch {
        yield `messages.${at}: the arguments of ${call.id} are not JSON`;
      }
      // Earlier turns may drop their reasoning, but none may alter it.
      const signed = signedReasoning.get(call.id);
      const returned = body.messages[at]?.reasoning_details;
      if (signed && (returned || at > turnStart) && !isDeepStrictEqual(returned, signed)) {
        yield `messages.${at}: the reasoning of ${call.id} must come back unchanged`;
      }
    }
  }
  if (unanswered.size > 0) yield `Call ${[...unanswered]} has no result`;
}

const EVERYWHERE =
  'type description title enum const anyOf properties required additionalProperties items $ref $defs';

function* checkStrictSchema(
  node: Record<string, unknown>,
  path: string,
  context: Context,
): Generator<string> {
  const allowed = `${EVERYWHERE}${context.flavour === 'openrouter' ? '' : ' minItems maxItems'}`.split(' ');
  for (const key of Object.keys(node)) if (!allowed.includes(key)) yield `${path}: ${key} is not permitted`;
  if (node.type === 'object') {
    if (node.additionalProperties !== false) yield `${path}: additionalProperties must be false`;
    if (!isDeepStrictEqual(new Set(node.required as string[]), new Set(Object.keys(node.properties ?? {})))) {
      yield `${path}: every property must be required`;
    }
  }
  const children = [node.properties, node.$defs, node.anyOf, node.items && { items: node.items }];
  for (const [name, child] of children.flatMap((group) => Object.entries(group ?? {}))) {
    yield* checkStrictSchema(child, `${path}.${name}`, context);
  }
}
