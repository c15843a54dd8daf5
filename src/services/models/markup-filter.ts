import type { ModelDelta, ModelReply } from '../../core/model.ts';
import { oneLine } from '../../core/text.ts';
import { endOfJson } from './json.ts';
import { DIRECTIVES, type Marker, markersFor } from './markers.ts';
import { createVisibleText } from './visible-text.ts';

export interface Filtered {
  text: string;
  reasoning: string;
  directives: ModelReply['directives'];
  /** Each tool call that was written as text, with its tags. */
  toolMarkup: string[];
}

const ORDINARY = /^[^<[{*`\n]+/;
/** One level of brackets may nest in a title. One that is never closed ends with its line. */
const TITLE = /^((?:[^[\]\n]|\[[^[\]\n]*\]?)*)(\]|\n|$)/;

/**
 * Separates a model's words from the markup among them, with the same result however the stream is split.
 * Markup that is quoted as code counts as words, since a tutor may well be explaining it.
 */
export function createMarkupFilter(toolNames: string[], emit: (delta: ModelDelta) => void) {
  const markers = markersFor(toolNames);
  let visible = createVisibleText();
  let found: Omit<Filtered, 'text'> = { reasoning: '', directives: {}, toolMarkup: [] };
  let rest = '';
  let ended = false;
  /** The tag that will close the block of reasoning that we are in. */
  let reasoningUntil: string | undefined;

  function flush() {
    const text = visible.takeNew();
    if (text) emit({ type: 'text', text });
  }

  function addReasoning(piece: string) {
    const text = found.reasoning ? piece : piece.trimStart();
    if (!text) return;
    flush();
    found.reasoning += text;
    emit({ type: 'reasoning', text });
  }

  function take(length: number): string {
    const taken = rest.slice(0, length);
    rest = rest.slice(length);
    return taken;
  }

  // Each `read` function consumes a piece of `rest`, or returns false to wait for more of the stream.

  function readReasoning(close: string): boolean {
    const end = rest.indexOf(close);
    if (end < 0) {
      const partial = rest.lastIndexOf(close.charAt(0));
      const hold = !ended && partial >= 0 && close.startsWith(rest.slice(partial));
      addReasoning(take(hold ? partial : rest.length));
      return false;
    }
    addReasoning(take(end));
    take(close.length);
    reasoningUntil = undefined;
    return true;
  }

  function readWords(): boolean {
    const possible = possibleMarkers();
    const marker = possible.find(({ open }) => rest.startsWith(open));
    if (marker) {
      const quoted = isQuoted();
      if (quoted === undefined) return false;
      if (!quoted) return readMarkup(marker);
    } else if (!ended && possible.some(({ open }) => open.startsWith(rest))) return false;

    const ticks = /^`+/.exec(rest)?.[0];
    if (ticks === rest && !ended) return false;
    visible.add(take((ticks ?? ORDINARY.exec(rest)?.[0])?.length ?? 1));
    return true;
  }

  /** A model may leave a code block open, and still end with a directive on a line of its own. */
  function possibleMarkers(): Marker[] {
    if (!visible.inCodeBlock()) return markers;
    return visible.afterLineBreak() ? DIRECTIVES : [];
  }

  /** A backtick before the marker makes it code only if its partner follows on the same line. */
  function isQuoted(): boolean | undefined {
    const ticks = visible.openTicks();
    if (!ticks) return false;
    const [line = ''] = rest.split('\n', 1);
    if (line.includes(ticks)) return true;
    return line === rest && !ended ? undefined : false;
  }

  function readMarkup(marker: Marker): boolean {
    const length = lengthOf(marker);
    if (length === undefined && !ended) return false;
    const markup = take(length ?? rest.length);
    visible.skip();

    if (marker.kind === 'reasoning') reasoningUntil = marker.close;
    else if (marker.kind === 'tool' || marker.kind === 'json-call') found.toolMarkup.push(markup);
    else if (marker.kind === 'advance') found.directives.advanceStage = true;
    else if (marker.kind === 'end-of-reasoning') recastAsReasoning();
    else if (marker.kind === 'title') {
      const title = oneLine(TITLE.exec(markup.slice(marker.open.length))?.[1] ?? '');
      if (title) found.directives.title = title;
    }
    return true;
  }

  /** Undefined while the markup's end has not arrived. */
  function lengthOf(marker: Marker): number | undefined {
    const start = marker.open.length;
    switch (marker.kind) {
      case 'json-call':
        return endOfJson(rest, 0);
      case 'tool': {
        if (!marker.close) return undefined;
        const end = rest.indexOf(marker.close, start);
        return end < 0 ? undefined : end + marker.close.length;
      }
      case 'title': {
        const [, title = '', ending] = TITLE.exec(rest.slice(start)) ?? [];
        if (!ending) return undefined;
        return ending === ']' ? past(marker.close, start + title.length + 1) : start + title.length;
      }
      case 'advance':
        return past(marker.close, start);
      default:
        return start;
    }
  }

  function past(wrapper: string, at: number): number | undefined {
    if (rest.startsWith(wrapper, at)) return at + wrapper.length;
    return !ended && wrapper.startsWith(rest.slice(at)) ? undefined : at;
  }

  function recastAsReasoning() {
    const words = visible.text();
    const reasoning = found.reasoning + words;
    visible = createVisibleText();
    found = { reasoning, directives: {}, toolMarkup: [] };
    if (!words) return;
    emit({ type: 'reset' });
    emit({ type: 'reasoning', text: reasoning });
  }

  function read() {
    while (rest && (reasoningUntil ? readReasoning(reasoningUntil) : readWords()));
    flush();
  }

  return {
    addReasoning,
    addContent(text: string) {
      rest += text;
      read();
    },
    end(): Filtered {
      ended = true;
      read();
      return { ...found, text: visible.text() };
    },
  };
}
