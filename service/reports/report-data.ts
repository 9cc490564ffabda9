/** What the reports' thread remembers between tasks. Everything is keyed by what it depends on. */

import { LRUCache } from 'lru-cache';
import { type Dependency, ReportBuilder } from '../../core/reports/build-report.ts';
import { type Population, populationOf } from '../../core/reports/data/population.ts';
import type { Dataset } from '../../core/reports/dataset.ts';
import type { ResolvedOptions } from '../../core/reports/options.ts';
import { readRevisions } from '../../db/changes/revisions.ts';
import { countRevealedLabels, type DatasetPart, loadDataset } from '../../db/reports/dataset.ts';
import type { StudyTask } from '../runtime/task.ts';
import { narrowDataset } from './narrow-dataset.ts';

export interface ReportData {
  dataset: Dataset;
  /** A cache key for each dependency. It changes with that dependency, and with those before it. */
  stamps: Record<Dependency, string>;
  /** Names this moment of the study. */
  asOf: string;
}

/** An export must find the data of the page on screen, though a newer page may be under way. */
const moments = new LRUCache<string, ReportData>({ max: 3 });
const populations = new LRUCache<string, Population>({ max: 2 });
const sections = new LRUCache<string, { value: unknown }>({
  maxSize: 20_000_000,
  sizeCalculation: (section, key) => key.length + JSON.stringify(section).length,
});
const latestParts = new Map<DatasetPart, { stamp: string; value: unknown }>();

/** The study as it is now, or as of an earlier moment if that is still remembered. */
export function readReportData({ db, openingId }: StudyTask, moment?: string): ReportData {
  const earlier = moment?.startsWith(openingId) && moments.get(moment);
  if (earlier) return earlier;

  const now = readRevisions(db);
  const revealed = countRevealedLabels(db);
  const items = [openingId, now.study, now.rubric, now.items, now.judges].join();
  const labels = [items, now.queues, now.labels].join();
  const verdicts = [labels, now.verdicts].join();
  const asOf = [verdicts, revealed].join();
  const known = moments.get(asOf);
  if (known) return known;

  const partStamps = {
    items,
    labels: [labels, revealed].join(),
    verdicts: [items, now.verdicts].join(),
  };
  const dataset = loadDataset(db, undefined, <Part>(part: DatasetPart, load: () => Part) => {
    const stamp = partStamps[part];
    if (latestParts.get(part)?.stamp !== stamp) latestParts.set(part, { stamp, value: load() });
    return latestParts.get(part)?.value as Part;
  });
  const data = { dataset, stamps: { labels, verdicts, exposures: asOf }, asOf };
  moments.set(asOf, data);
  return data;
}

export function cached<Value>(key: string, build: () => Value): Value {
  const known = sections.get(key) ?? { value: build() };
  sections.set(key, known);
  return known.value as Value;
}

/** The one place where data and options become the population that a report describes. */
export function readPopulation(
  { dataset, asOf }: ReportData,
  options: ResolvedOptions,
  task: StudyTask,
) {
  const key = asOf + JSON.stringify(options);
  const population =
    populations.get(key) ?? populationOf(narrowDataset(dataset, options, task), options);
  populations.set(key, population);
  return population;
}

export function builderFor(data: ReportData, options: ResolvedOptions, task: StudyTask) {
  const prefix = JSON.stringify(options);
  return new ReportBuilder(readPopulation(data, options, task), {
    get: (key, dependency, build) => cached(data.stamps[dependency] + prefix + key, build),
    checkpoint: () => task.signal.throwIfAborted(),
  });
}
