import { z } from 'zod';
import { type Meter, ModelError, type ModelMessage } from '../../core/model.ts';
import { shorten } from '../../core/text.ts';
import { type Call, type Client, callModel, type Reader } from './call.ts';
import { settingOf } from './catalogue.ts';
import { findJson, isRecord, parseJson } from './json.ts';
import { toOutputFormat } from './json-schema.ts';

interface Answer {
  text: string;
  truncated: boolean;
}

const QUOTED_BACK_CHARACTERS = 4000;

/** Asks for JSON that fits the schema. An answer that doesn't is shown to the model once, with what is wrong. */
export async function askStructured<Output>(
  client: Client,
  meter: Meter,
  original: Call<Answer>['request'],
  schema: z.ZodType<Output>,
): Promise<Output> {
  const format = toOutputFormat(schema, { keepItemCounts: !client.server.openRouter });
  const request = { ...original, forbidTools: true };
  const ask = (messages: ModelMessage[]) =>
    callModel(client, meter, { request: { ...request, messages }, format, startReading: readAnswer });

  const answer = await ask(request.messages);
  const first = interpret(answer, schema, format.wrapped);
  if ('output' in first) return first.output;

  const repaired = await ask([
    ...request.messages,
    { role: 'assistant', text: shorten(answer.text, QUOTED_BACK_CHARACTERS) },
    { role: 'user', text: `That answer cannot be used.\n${first.problem}\nSend the corrected JSON alone.` },
  ]);
  const second = interpret(repaired, schema, format.wrapped);
  if ('output' in second) return second.output;
  throw new ModelError(
    'invalid-output',
    `the model's answer was not in the form asked for; set ${settingOf(request.tier)} to a stronger model`,
    { cause: second.problem },
  );
}

/** The markup filter stays out of this: inside a JSON string, a tag is the user's own words. */
function readAnswer(): Reader<Answer> {
  return {
    onContent() {},
    onReasoning() {},
    discard: () => false,
    finish({ content, finishReason }) {
      const text = withoutThinking(content).trim();
      return text ? { text, truncated: finishReason === 'length' } : undefined;
    },
  };
}

/** A closing tag ends the thinking unless it lies in a string of the answer. */
function withoutThinking(content: string): string {
  const opened = /^\s*<think(?:ing)?>/.test(content);
  const closing = /<\/think(?:ing)?>/.exec(content);
  if (!closing) return opened ? '' : content;
  const quoted =
    !opened && findJson(content).some(({ start, end }) => start < closing.index && closing.index < end);
  return quoted ? content : content.slice(closing.index + closing[0].length);
}

function interpret<Output>(
  { text, truncated }: Answer,
  schema: z.ZodType<Output>,
  wrapped: boolean,
): { output: Output } | { problem: string } {
  const whole = parseJson(text);
  const candidates = whole === undefined ? findJson(text).map(({ value }) => value) : [whole];
  const results = candidates.map((value) =>
    validate(schema, wrapped && isRecord(value) && 'value' in value ? value.value : value),
  );
  const valid = results.findLast((result) => result.success);
  if (valid) return { output: valid.data };
  if (truncated) return { problem: 'It was cut off at the length limit, so make it shorter.' };
  const error = results.at(-1)?.error;
  return { problem: error ? z.prettifyError(error) : 'It is not valid JSON.' };
}

/** Strict mode has no optional fields, so the model writes null for one that it leaves out. */
function validate<Output>(schema: z.ZodType<Output>, value: unknown) {
  const result = schema.safeParse(value);
  if (result.success) return result;
  dropRefusedNulls(value, result.error.issues);
  return schema.safeParse(value);
}

function dropRefusedNulls(root: unknown, issues: readonly z.core.$ZodIssue[]): void {
  const valueAt = (path: PropertyKey[]) => path.reduce<unknown>((value, key) => Object(value)[key], root);
  for (const issue of issues) {
    const value = valueAt(issue.path);
    const parent = valueAt(issue.path.slice(0, -1));
    if (value === null && isRecord(parent)) delete parent[String(issue.path.at(-1))];
    else if (issue.code === 'invalid_union') dropRefusedNulls(value, issue.errors.flat());
  }
}
