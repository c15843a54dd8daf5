import type { ModelDelta, ModelReply, ModelRequest } from '../../core/model.ts';
import type { Reader } from './call.ts';
import { finishToolCalls } from './chunks.ts';
import { storableJson } from './json.ts';
import { createMarkupFilter } from './markup-filter.ts';
import { readWrittenCalls } from './written-calls.ts';

/** Reads one attempt at a reply in words, passing on each piece as soon as it is known to be one. */
export function readReply(request: ModelRequest, onDelta?: (delta: ModelDelta) => void): Reader<ModelReply> {
  const tools = request.tools ?? [];
  const sent = new Set<ModelDelta['type']>();
  const filter = createMarkupFilter(
    tools.map((tool) => tool.name),
    (delta) => {
      sent.add(delta.type);
      onDelta?.(delta);
    },
  );

  return {
    onContent: filter.addContent,
    onReasoning: filter.addReasoning,

    finish(received) {
      const { text, reasoning, directives, toolMarkup } = filter.end();
      // A server that parses the markup may also leave it in the text, and the tool must run once.
      const calls = received.toolCalls.length
        ? received.toolCalls
        : toolMarkup.flatMap((markup) => readWrittenCalls(markup, tools));
      const toolCalls = request.forbidTools ? [] : finishToolCalls(calls);
      if (!text && toolCalls.length === 0 && !directives.advanceStage) return undefined;
      return {
        message: {
          role: 'assistant',
          text,
          ...(toolCalls.length > 0 && { toolCalls }),
          ...(received.reasoningDetails.length > 0 && {
            reasoningDetails: received.reasoningDetails.map(storableJson),
          }),
        },
        reasoning,
        directives,
        truncated: received.finishReason === 'length',
      };
    },

    discard() {
      if (sent.size > 0) onDelta?.({ type: 'reset' });
      return sent.has('text');
    },
  };
}
