import { z } from 'zod';
import { isRecord } from './json.ts';

export type JsonSchema = Record<string, unknown>;

export interface OutputFormat {
  schema: JsonSchema;
  /** False when the schema has open-ended parts, such as a record, which strict mode cannot express. */
  strict: boolean;
  /** Strict mode needs an object at the root, so anything else is asked for as `{ value }`. */
  wrapped: boolean;
}

/** Providers refuse these in strict mode, each a different set. They move to the description, and zod checks them. */
const CONSTRAINTS = new Set([
  ...['minLength', 'maxLength', 'pattern', 'format', 'minItems', 'maxItems', 'default'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
]);
/** A local server's grammar enforces these, which keeps a small model from listing for ever. */
const ITEM_COUNTS = new Set(['minItems', 'maxItems']);
const TYPING = ['type', 'anyOf', '$ref', 'enum'];

export function toJsonSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return json;
}

export function toOutputFormat(source: z.ZodType, options: { keepItemCounts: boolean }): OutputFormat {
  let strict = true;

  function tighten(node: unknown): JsonSchema {
    const result: JsonSchema = {};
    const notes: string[] = [];
    for (const [key, value] of Object.entries(isRecord(node) ? node : {})) {
      if (CONSTRAINTS.has(key) && !(options.keepItemCounts && ITEM_COUNTS.has(key))) {
        const implied = typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER;
        if (!implied) notes.push(`${key}: ${JSON.stringify(value)}`);
      } else if ((key === 'anyOf' || key === 'oneOf') && Array.isArray(value))
        result.anyOf = value.map(tighten);
      else if (key === '$defs') result.$defs = mapValues(value, tighten);
      else if (key === 'items' && isRecord(value)) result.items = tighten(value);
      else if (key === 'const') result.enum = [value];
      else result[key] = value;
    }
    if (notes.length > 0) result.description = `${result.description ?? ''} (${notes.join(', ')})`.trim();

    const open = isRecord(result.additionalProperties) || 'prefixItems' in result;
    if (open || !TYPING.some((key) => key in result)) strict = false;
    if (result.type !== 'object' || open) return result;

    const required = Array.isArray(result.required) ? result.required : [];
    const properties = mapValues(result.properties, (property, name) =>
      required.includes(name) ? tighten(property) : { anyOf: [tighten(property), { type: 'null' }] },
    );
    return { ...result, properties, required: Object.keys(properties), additionalProperties: false };
  }

  const plain = toJsonSchema(source);
  const wrapped = plain.type !== 'object';
  const schema = tighten(wrapped ? toJsonSchema(z.object({ value: source })) : plain);
  return { schema, strict, wrapped };
}

function mapValues(record: unknown, map: (value: unknown, name: string) => JsonSchema) {
  const entries = Object.entries(isRecord(record) ? record : {});
  return Object.fromEntries(entries.map(([name, value]) => [name, map(value, name)]));
}
