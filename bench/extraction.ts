// Measures how well the body of a web page is extracted. docs/reading.md describes the data and the metric.
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { parseConfig } from '../src/core/config.ts';
import { createLog } from '../src/core/log.ts';
import { createReader } from '../src/services/reading/index.ts';
import { dataPath } from '../test/data.ts';
import { type Score, score, summarise } from './shingles.ts';

const TARGET_F1 = 0.96;

const truthFile = dataPath('articles', 'truth.jsonl');
if (!existsSync(truthFile)) {
  console.error(`${truthFile} is missing. Set CODDE_EVAL_DATA to the folder that holds articles/.`);
  process.exit(2);
}

const reader = createReader({ config: parseConfig({}), log: createLog('warn') });
const ours: Score[] = [];
const baseline: Score[] = [];
for (const line of readFileSync(truthFile, 'utf8').trim().split('\n')) {
  const { id, articleBody } = JSON.parse(line);
  const bytes = gunzipSync(readFileSync(dataPath('articles', 'html', `${id}.html.gz`)));
  const reading = reader.readFile({ name: `${id}.html`, bytes });
  const article = new Readability(parseHTML(bytes.toString()).document).parse();
  baseline.push(score(article?.textContent ?? '', articleBody));
  ours.push(score((await reading).text, articleBody));
}
await reader.close();

console.log(`Article extraction, ${ours.length} pages\n\n${''.padEnd(18)} F1     precision  recall`);
for (const [name, scores] of Object.entries({ codde: ours, 'Readability alone': baseline })) {
  const { f1, precision, recall } = summarise(scores);
  console.log(`${name.padEnd(18)} ${f1.toFixed(3)}  ${precision.toFixed(3)}      ${recall.toFixed(3)}`);
}
if (!(summarise(ours).f1 >= TARGET_F1)) {
  console.error(`\nF1 is under the target of ${TARGET_F1}.`);
  process.exitCode = 1;
}
