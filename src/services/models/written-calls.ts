import type { ToolCall, ToolSpec } from '../../core/model.ts';
import { findJson, isRecord, parseJson } from './json.ts';
import { toJsonSchema } from './json-schema.ts';

interface Written {
  name: unknown;
  input: unknown;
}

const TAGGED_CALL =
  /<(?:｜DSML｜)?(?:invoke name="|function=|tool_call>\s*(?=[\w.-]+\s*(?:<arg_key>|<\/tool_call>)))([\w.-]+)"?>?(.*?)<\/(?:｜DSML｜)?(?:invoke|function|tool_call)>/gs;
const TAGGED_ARGUMENT =
  /<(?:｜DSML｜)?(?:parameter name="|parameter=|arg_key>)([\w.-]+)[^>]*>(?:\s*<arg_value>)?(.*?)<\/(?:｜DSML｜)?(?:parameter|arg_value)>/gs;
const PYTHON_CALL = /(\w+)\(((?:\s*\w+\s*=\s*(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+)\s*,?)*)\s*\)/g;
const PYTHON_ARGUMENT = /(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+)/g;

/** The calls of declared tools in markup that a model wrote as text. Their ids are left empty. */
export function readWrittenCalls(markup: string, tools: ToolSpec[]): ToolCall[] {
  for (const read of [readTagged, readJson, readPython]) {
    const calls = read(markup, tools).flatMap(({ name, input }) => {
      const tool = tools.find((declared) => declared.name === name);
      return tool && isRecord(input) ? [{ id: '', name: tool.name, arguments: JSON.stringify(input) }] : [];
    });
    if (calls.length > 0) return calls;
  }
  return [];
}

/** A tag for the call and one for each argument, whose text is a string or JSON as the tool's schema says. */
function readTagged(markup: string, tools: ToolSpec[]): Written[] {
  return [...markup.matchAll(TAGGED_CALL)].map(([, name, body = '']) => {
    const tool = tools.find((declared) => declared.name === name);
    const properties = tool && toJsonSchema(tool.input).properties;
    const entries = [...body.matchAll(TAGGED_ARGUMENT)].map(([, key = '', text = '']) => {
      const property = isRecord(properties) && properties[key];
      const isText = isRecord(property) && property.type === 'string';
      return [key, isText ? text.trim() : (parseJson(text) ?? text.trim())];
    });
    return {
      name,
      input: entries.length > 0 || !body.trim() ? Object.fromEntries(entries) : parseJson(body),
    };
  });
}

/** JSON that holds the name, or JSON arguments with the name somewhere before them. */
function readJson(markup: string, tools: ToolSpec[]): Written[] {
  return findJson(markup).flatMap(({ value, start }, at, all): Written[] => {
    const before = markup.slice(all[at - 1]?.end, start);
    const named = before.match(/[\w-]+/g)?.findLast((word) => tools.some((tool) => tool.name === word));
    if (named) return [{ name: named, input: value }];
    return [value].flat().flatMap((entry) => {
      const call = isRecord(entry) && isRecord(entry.function) ? entry.function : entry;
      if (!isRecord(call)) return [];
      const input = call.arguments ?? call.parameters ?? call.input ?? {};
      return [{ name: call.name, input: typeof input === 'string' ? parseJson(input) : input }];
    });
  });
}

/** `name(key="value", count=2)`, with plain values only. */
function readPython(markup: string): Written[] {
  return [...markup.matchAll(PYTHON_CALL)].map(([, name, list = '']) => {
    const entries = [...list.matchAll(PYTHON_ARGUMENT)].map(([, key, literal = '']) => {
      if (!/^["']/.test(literal)) return [key, parseJson(literal.toLowerCase())];
      return [key, parseJson(literal) ?? literal.slice(1, -1).replace(/\\(.)/g, '$1')];
    });
    return { name, input: Object.fromEntries(entries) };
  });
}
