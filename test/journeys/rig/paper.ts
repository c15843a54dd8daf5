import type { Reply, SeenRequest } from '../../stand-ins/model.ts';
import { makePdf } from '../../stand-ins/pdf.ts';

export const TITLE = 'Tidal Caches Forget on a Schedule';

export const SAYS = {
  mechanism: 'A tidal cache evicts its entries in waves at fixed intervals instead of one at a time.',
  result: 'Tidal eviction lowers the tail latency by 40 percent because no request waits for a lock.',
  weakness: 'The hit rate falls by two percent when the traffic arrives in short bursts.',
  appendix: 'The wave period was calibrated with a pendulum benchmark on the quartz cluster.',
};

/** What a reader might say about it. */
export const EXPLAINS = {
  right: 'The cache evicts entries in waves at fixed intervals, so requests never wait for a lock.',
  wrong: 'Tidal eviction raises the tail latency because requests queue behind each wave.',
  other: 'Bursty traffic costs a little hit rate since a wave can evict what the next burst needs.',
};

const TOPICS = ['memory', 'network', 'storage', 'replica', 'shard', 'client', 'proxy', 'kernel'];

function filler(page: number): string {
  const paragraph = (topic: string) =>
    `Run ${page} recorded the ${topic} counters of every machine once a second. The ${topic} figures were averaged over five repetitions and compared with those of the day before. No ${topic} fault was seen while the workload ran, and the logs were kept for later study.`;
  return `# ${page} Workload ${page}\n\n${TOPICS.map(paragraph).join('\n\n')}`;
}

/** An invented paper of 16 pages, more than one turn's prompt holds. */
export const PAPER = makePdf({
  title: TITLE,
  pages: [
    `# Abstract\n\nWe introduce the tidal cache, which forgets on a schedule. ${SAYS.mechanism} We show that this removes the lock from the path of a request.`,
    `# 2 Results\n\n${SAYS.result} The gain holds for every cache size that we tried.`,
    `# 3 Limits\n\n${SAYS.weakness} A tidal cache therefore suits steady traffic best.`,
    ...Array.from({ length: 12 }, (_, index) => filler(index + 4)),
    `# Appendix A Calibration\n\n${SAYS.appendix} It settled at nine seconds.`,
  ],
});

export const QUESTION = 'What happens to a request that arrives during a wave?';

const element = (name: string, { prompt }: SeenRequest) =>
  new RegExp(`<${name}>\\n(.*?)\\n</${name}>`, 's').exec(prompt)?.[1] ?? '';

function findingsFor(request: SeenRequest) {
  const sentences = element('explanation', request).split('\n');
  function finding(verdict: string, claim: string | null, quote: string, comment: string | null = null) {
    const sentence = claim && sentences.findIndex((line) => line.includes(claim)) + 1;
    return sentence === 0 ? [] : [{ sentence, passage: 1, quote, verdict, comment }];
  }
  return [
    ...finding('right', EXPLAINS.right, SAYS.mechanism),
    ...finding('wrong', EXPLAINS.wrong, SAYS.result, 'The paper measures a lower tail latency.'),
    ...finding('missed', null, SAYS.weakness, 'It is the price of the method.'),
  ];
}

/** A model that does its jobs on this paper as it is told to. */
export function tutor(request: SeenRequest): Reply | string {
  if (request.schema === 'concept') {
    const coreInsight = element('readers_words', request).split('\n').at(-1);
    return {
      json: { coreInsight, title: 'Eviction in waves', domain: 'systems', tags: ['cache', 'latency'] },
    };
  }
  if (request.schema === 'source_check') return { json: { findings: findingsFor(request) } };
  if (request.system.includes('micro-synthesis')) return 'Caches can forget in waves. '.repeat(35).trim();
  return QUESTION;
}
