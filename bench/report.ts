/**
 * Times a whole report, with intervals, on 100,000 items with 5 raters and 2 judges.
 * `node bench/report.ts ATTEMPTS_PER_TASK [ITEMS]` times it once.
 */
import { execFileSync } from 'node:child_process';
import { buildReport } from '../core/report/build-report.ts';
import { simulateStudy } from './simulated-study.ts';

const RUNS = 5;

function timeOnce(attemptsPerTask: number, items: number) {
  const dataset = simulateStudy({
    seed: 1,
    items,
    attemptsPerTask,
    prevalence: 0.2,
    raters: 5,
    raterError: 0.08,
    missing: 0.1,
    judges: 2,
  });
  const [start, cpuAtStart] = [performance.now(), process.threadCpuUsage()];
  const report = buildReport(dataset);
  const ms = performance.now() - start;
  const { user, system } = process.threadCpuUsage(cpuAtStart);
  return {
    ms,
    cpuMs: (user + system) / 1000,
    bytes: JSON.stringify(report).length,
    peakMb: process.resourceUsage().maxRSS / 1024,
  };
}

const [attempts, items = 100_000] = process.argv.slice(2);
if (attempts) console.log(JSON.stringify(timeOnce(Number(attempts), Number(items))));
else {
  // A process for each run, because a user's first report gets no warm compiler either.
  const rows = [1, 4, 100].map((attemptsPerTask) => {
    const runs: ReturnType<typeof timeOnce>[] = Array.from({ length: RUNS }, () =>
      JSON.parse(
        execFileSync(process.execPath, [import.meta.filename, String(attemptsPerTask)]).toString(),
      ),
    );
    const sorted = (key: 'ms' | 'cpuMs') =>
      runs.map((run) => Math.round(run[key])).sort((a, b) => a - b);
    const middle = Math.floor(RUNS / 2);
    return {
      'attempts per task': attemptsPerTask,
      'fastest ms': sorted('ms')[0],
      'median ms': sorted('ms')[middle],
      'slowest ms': sorted('ms').at(-1),
      'median CPU ms': sorted('cpuMs')[middle],
      'JSON kB': Math.round((runs[0]?.bytes ?? 0) / 1000),
    };
  });
  console.table(rows);
}
