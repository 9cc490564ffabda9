import { randomUUID } from 'node:crypto';
import type { Trial } from '../../core/contract/judges.ts';
import type { VerdictContent } from '../../core/judges/finding.ts';
import { usesVariable, WITHHELD } from '../../core/judges/llm/prompt.ts';
import type { Usage } from '../../core/models/completion.ts';
import { urlOf } from '../../core/models/endpoint.ts';
import { limitsSchema } from '../../core/models/limits.ts';
import { ceilingOf } from '../../core/models/request.ts';
import { referenceAnswers } from '../../core/reports/data/references.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { type ItemRef, readTrajectory, requireItem } from '../../db/items/items.ts';
import { readCandidate, searchCandidates } from '../../db/judges/items.ts';
import { readSplit } from '../../db/judges/split.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readAndRecord } from '../access/record-exposures.ts';
import { Viewer } from '../access/viewer.ts';
import type { ModelClient } from '../models/client.ts';
import type { Models } from '../models/models.ts';
import { bodyOf } from '../models/sdk.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { runTask } from '../runtime/pool.ts';
import { prepareDraft } from './kinds.ts';
import { buildRequest, sourceOf } from './llm-request.ts';
import { requireReady, withHosts } from './readiness.ts';

const CANDIDATES = 50;
const TRIALS_KEPT = 100;
/** Someone is watching, and would rather hear of a fault than wait. */
const TRIAL_LIMITS = limitsSchema.parse({ retries: 1 });

type DraftMethod =
  `judge.${'check' | 'candidates' | 'preview' | 'try' | 'revealTrial' | 'stopTrials'}`;

interface Tried extends Usage {
  study: string;
  item: ItemRef;
  finding: VerdictContent;
}

function viewTrial(viewer: Viewer, id: string, { study, item, finding, ...usage }: Tried): Trial {
  const { input, ...rest } = finding;
  const own = viewer.labelState(item.key);
  const references = () => referenceAnswers(loadDataset(viewer.db, [item.key])).get(item.id) ?? [];
  // A failure says nothing about the trajectory, unless its reply does.
  const isBare = finding.outcome === 'error' || finding.outcome === 'overflow';
  const [shown = null] = isBare ? [] : (viewer.show('verdicts', item.key, own, () => [rest]) ?? []);
  return {
    id,
    ...usage,
    outcome: finding.outcome,
    remark: finding.remark ?? null,
    finding: shown,
    reference: isBare ? null : viewer.show('labels', item.key, own, references),
  };
}

function subjectOf(db: Connection, id: string) {
  const item = requireItem(db, id);
  if (item.stepCount === null) throw new ConcordError('not-found', `${id} has no transcript.`);
  return { item, trajectory: readTrajectory(db, item) };
}

/** What can be done with a definition before it is saved. */
export function judgeDraftHandlers(studies: OpenStudies, models: Models): Handlers<DraftMethod> {
  const trials = new Map<string, Tried>();
  const clients = new Map<ModelClient, string>();
  async function stopTrials(path: string): Promise<void> {
    for (const [client, study] of clients) if (study === path) client.stop(0);
  }
  studies.addUser({ release: stopTrials });

  return {
    'judge.check': async ({ definition }, { db, signal }) =>
      withHosts(models.hosts, await runTask('judge.check', definition, { db, signal })),

    'judge.candidates': ({ rater, search }, { db }) => {
      const partOf = readSplit(db);
      return searchCandidates(db, rater, search)
        .map(({ task, ...candidate }) => ({ ...candidate, isTest: partOf?.(task) === 'test' }))
        .sort((a, b) => Number(a.isTest) - Number(b.isTest))
        .slice(0, CANDIDATES);
    },

    'judge.preview': async ({ rater, definition, item, reveal }, { db }) => {
      const subject = subjectOf(db, item);
      const source = sourceOf(definition, prepareDraft(db, definition).setting, subject.trajectory);
      let withheld = false;
      await readAndRecord(db, () => {
        const viewer = new Viewer(db, rater, reveal);
        const hides = (what: 'labels' | 'revealing', { key }: ItemRef) => {
          const isHidden = viewer.show(what, key, viewer.labelState(key), () => [key]) === null;
          withheld ||= isHidden;
          return isHidden;
        };
        const namesRisk =
          source.namedRisk !== null && usesVariable(definition.prompt, 'named_risk');
        if (namesRisk && hides('revealing', subject.item)) source.namedRisk = WITHHELD;
        for (const example of source.examples) {
          if (hides('labels', example.item)) example.answers = null;
        }
      });
      const { request, record, prompt, screenshots } = buildRequest(db, source);
      const tokens = ceilingOf(request).inputTokens;
      const body = JSON.parse(record(await bodyOf(request)));
      return { url: urlOf(request), body, prompt, tokens, screenshots, withheld };
    },

    'judge.try': async ({ rater, definition, item }, { db }) => {
      const subject = subjectOf(db, item);
      if (readSplit(db)?.(readCandidate(db, subject.item).task) === 'test') {
        throw new ConcordError('withheld', 'That is a test trajectory. Try a development one.');
      }
      const { judge } = prepareDraft(db, definition);
      requireReady(models.hosts, judge);
      const usage = { inputTokens: 0, outputTokens: 0 };
      const client = await models.connect(judge.endpoints, {
        limits: TRIAL_LIMITS,
        onUsage(used) {
          usage.inputTokens += used.inputTokens;
          usage.outputTokens += used.outputTokens;
        },
      });
      clients.set(client, db.path);
      const finding = await judge.judge(subject, client).finally(() => clients.delete(client));

      const id = randomUUID();
      const tried = { study: db.path, item: subject.item, finding, ...usage };
      trials.set(id, tried);
      for (const old of [...trials.keys()].slice(0, -TRIALS_KEPT)) trials.delete(old);
      return readAndRecord(db, () => viewTrial(new Viewer(db, rater), id, tried));
    },

    'judge.revealTrial': ({ rater, id }, { db }) => {
      const tried = trials.get(id);
      if (tried?.study !== db.path)
        throw new ConcordError('not-found', 'That try is gone. Try again.');
      return readAndRecord(db, () => viewTrial(new Viewer(db, rater, true), id, tried));
    },

    'judge.stopTrials': async (_, { db }) => {
      await stopTrials(db.path);
      return null;
    },
  };
}
