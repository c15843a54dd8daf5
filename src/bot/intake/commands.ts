import { UserError } from '../../core/errors.ts';
import type { Catalog, PlainMessage } from '../../core/feature.ts';
import type { Intent, Operation } from '../../core/operation.ts';
import { shorten } from '../../core/text.ts';
import type { CommandSpec } from '../platform.ts';

const TYPED = /^(?<mark>[/!])(?:codde +)?(?<name>[a-z][a-z\d-]*)(?:\s+(?<rest>.*))?$/is;

export interface Called {
  name: string;
  /** By name, or as the rest of the line. */
  options: Record<string, string> | string;
}

const named = ({ operations }: Catalog, name: string): Operation | undefined =>
  operations.find(({ command }) => command?.name === name);

export function commandSpecs({ operations }: Catalog): CommandSpec[] {
  return operations.flatMap(({ command, description }) => {
    if (!command) return [];
    const options: CommandSpec['options'] = [];
    if (command.text) options.push({ ...command.text, type: 'text' });
    if (command.file) options.push({ name: 'file', description: command.file, type: 'file' });
    return { name: command.name, description, options };
  });
}

/** The command that a message is, also if pasted as code. An unknown word after `!` is just a message, and after `/` a slip. */
export function typedCommand(catalog: Catalog, text: string): (Called & { isKnown: boolean }) | null {
  const { mark, name, rest = '' } = TYPED.exec(text.trim().replace(/^`([^`]+)`$/, '$1'))?.groups ?? {};
  if (!name) return null;
  const isKnown = named(catalog, name.toLowerCase()) !== undefined;
  return isKnown || mark === '/' ? { name: name.toLowerCase(), options: rest, isKnown } : null;
}

export function intentOf(
  catalog: Catalog,
  { name, options }: Called,
  { uploads, pictures }: PlainMessage,
): Intent {
  const operation = named(catalog, name.toLowerCase());
  if (!operation?.command)
    throw new UserError(`There is no command /${shorten(name, 40)} in this release. /help lists them.`);
  const { text, file } = operation.command;
  const value = typeof options === 'string' ? options : options[text?.name ?? ''];
  return {
    operation: operation.name,
    input: { ...(text && value && { [text.name]: value }), ...(file && { uploads, pictures }) },
  };
}
