import { createRequire } from 'node:module';
import { withRows } from './unicode.ts';

/** Without `require`, `autoload`, `html` and `newcommand`: TeX can load no file, and define nothing that lasts. */
const EXTENSIONS = ['ams', 'boldsymbol', 'braket', 'cancel', 'color', 'mathtools', 'textmacros'];
const LASTING = /\\(?:Declare|definecolor|newtagform|renewtagform|usetagform|mathtoolsset)/;
const MAX_EXPANSIONS = 500;

/** As much of MathJax as we use. It comes without types. */
interface MathJax {
  texReset(): void;
  tex2svg(tex: string, options: { display: boolean }): unknown;
  startup: { adaptor: { innerHTML(node: unknown): string } };
}

/** Sizes are in ex. */
export interface Drawing {
  width: number;
  height: number;
  viewBox: string;
  /** SVG paths, which need no font. */
  shapes: string;
}

let loading: Promise<MathJax> | undefined;

function load(): Promise<MathJax> {
  return createRequire(import.meta.url)('mathjax').init({
    loader: { load: ['input/tex-base', 'output/svg', ...EXTENSIONS.map((name) => `[tex]/${name}`)] },
    tex: {
      packages: ['base', ...EXTENSIONS],
      maxMacros: MAX_EXPANSIONS,
      formatError(_: unknown, error: unknown) {
        throw error;
      },
    },
    svg: { fontCache: 'none' },
  });
}

/** Undefined for broken TeX, and for letters that MathJax has no shapes for. */
export async function typeset(tex: string): Promise<Drawing | undefined> {
  if (LASTING.test(tex)) return undefined;
  loading ??= load();
  const mathJax = await loading;
  let svg: string;
  try {
    mathJax.texReset();
    svg = mathJax.startup.adaptor.innerHTML(mathJax.tex2svg(prepared(tex), { display: true }));
  } catch {
    return undefined;
  }
  const [, width, height, viewBox, shapes] =
    /^<svg[^>]* width="([\d.]+)ex" height="([\d.]+)ex"[^>]* viewBox="([^"]+)"[^>]*>(.*)<\/svg>$/s.exec(svg) ??
    [];
  if (!viewBox || !shapes?.includes('<path') || shapes.includes('<text')) return undefined;
  return { width: Number(width), height: Number(height), viewBox, shapes };
}

/** Tags and `multline` take the width of a page, which a picture lacks. */
function prepared(tex: string): string {
  return withRows(tex)
    .replace(/\\tag\*?\{([^{}]*)\}/g, '\\qquad\\text{($1)}')
    .replace(/\{multline\*?\}/g, '{gathered}')
    .replace(/\\(?:bm|pmb)(?![a-z])/gi, '\\boldsymbol');
}
