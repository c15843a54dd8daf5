import { type Parsed, unreadable } from '../blocks.ts';

const FONTS = 'Chinese, Japanese or Korean fonts that cannot be read (run it through OCR first)';

/**
 * Some fonts name one of Adobe's character maps instead of bringing their own. The library comes without
 * those, and skips such text in silence, so its asking for one is the only sign that text was lost.
 */
export function watchCharacterMaps() {
  let missed = false;
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      missed ||= kind === 'cMapUrl';
      throw new Error(`There is no data for ${kind}`);
    }
  }
  return {
    options: { BinaryDataFactory },
    qualify(parsed: Parsed): Parsed {
      if (!missed || parsed.shortfall) return parsed;
      if (parsed.blocks.length === 0) return unreadable(`its text is in ${FONTS}`);
      return { ...parsed, shortfall: { coverage: 'partial', reason: `some of its text is in ${FONTS}` } };
    },
  };
}
