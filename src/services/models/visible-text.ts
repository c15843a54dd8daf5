const lineBreaks = (space: string) => space.split('\n').length;

/** The words that pass the filter: trimmed, with no holes where markup was, and aware of Markdown's code. */
export function createVisibleText() {
  let text = '';
  let fresh = '';
  /** White space waits for the next word, so that a reply neither begins nor ends with any. */
  let space = '';
  let spaceBeforeMarkup = '';
  let atLineStart = true;
  let fence = '';
  let ticks = '';
  let ticksBeganLine = false;

  const widerSpace = () =>
    spaceBeforeMarkup && lineBreaks(spaceBeforeMarkup) >= lineBreaks(space) ? spaceBeforeMarkup : space;

  function trackCode(piece: string) {
    if (piece === '\n') {
      if (ticksBeganLine && ticks.length >= 3) fence = ticks;
      ticks = '';
    } else if (piece.startsWith('`')) {
      if (fence) fence = piece.length >= fence.length ? '' : fence;
      else if (ticks) ticks = piece === ticks ? '' : ticks;
      else [ticks, ticksBeganLine] = [piece, atLineStart];
    }
    atLineStart = piece === '\n' || (atLineStart && /^[\s>\d.-]*$/.test(piece));
  }

  return {
    /** A line break or a run of backticks must come as a piece of its own. */
    add(piece: string) {
      trackCode(piece);
      const words = piece.trim();
      if (!words) {
        space += piece;
        return;
      }
      const start = piece.indexOf(words);
      space += piece.slice(0, start);
      const addition = (text ? widerSpace() : '') + words;
      text += addition;
      fresh += addition;
      space = piece.slice(start + words.length);
      spaceBeforeMarkup = '';
    },

    /** Notes that markup was left out here. */
    skip() {
      spaceBeforeMarkup = widerSpace();
      space = '';
    },

    takeNew(): string {
      const taken = fresh;
      fresh = '';
      return taken;
    },

    text: () => text,
    afterLineBreak: () => space.endsWith('\n'),
    inCodeBlock: () => fence !== '',
    /** The backticks that opened a code span on this line, if it is still open. */
    openTicks: () => ticks,
  };
}
