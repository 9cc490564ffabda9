import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { createClient } from '../../core/contract/client.ts';
import { messageOf } from '../../core/util/errors.ts';
import { createService } from '../../service/index.ts';
import { startService } from '../../service/test-process.ts';
import {
  type Acknowledged,
  checkFaults,
  lostWork,
  type Operation,
  prepareOperations,
} from './operations.ts';
import type { Sabotage } from './probe.ts';

export interface Kill {
  /** The operation had not answered. */
  wasRunning: boolean;
  /** A write transaction was open, or being committed. */
  wasWriting: boolean;
  stage: string | undefined;
  acknowledged: number;
  faults: string[];
}

/** An operation, with what one undisturbed run of it showed. */
export interface TimedOperation extends Operation {
  durationMs: number;
  before: string | undefined;
  after: string | undefined;
}

/** Kills a real service at work on a real file, and looks at what is left. */
export class Harness {
  private readonly folder: string;
  private readonly service;
  private readonly call;

  constructor(folder: string) {
    this.folder = folder;
    this.service = createService({ home: folder });
    this.call = createClient(this.service.dispatch);
  }

  operations(size: number): Promise<Operation[]> {
    return prepareOperations(this.call, this.folder, size);
  }

  time(operation: Operation): Promise<TimedOperation> {
    return this.onCopy(operation, async (study) => {
      const before = operation.stateOf?.(study);
      const started = performance.now();
      await operation.run(this.call, study, { labels: [], draft: null });
      const durationMs = performance.now() - started;
      await this.call('study.close', { study });
      return { ...operation, durationMs, before, after: operation.stateOf?.(study) };
    });
  }

  /** `moment` is a share of the operation's duration. */
  kill(operation: TimedOperation, moment: number, sabotage?: Sabotage): Promise<Kill> {
    return this.onCopy(operation, async (study) => {
      const marker = `${study}.writing`;
      const victim = await startService(this.folder, {
        preload: new URL('probe.ts', import.meta.url).href,
        env: { KILL_MARKER: marker, KILL_SABOTAGE: sabotage ?? '' },
      });
      const acknowledged: Acknowledged = { labels: [], draft: null };
      let ending: Promise<boolean>;
      try {
        await operation.warmUp?.(victim.call, study, acknowledged);
        const running = operation.run(victim.call, study, acknowledged);
        ending = running.then(
          () => true,
          () => false,
        );
        // An operation that fails by itself is no test of a kill, so its error ends the run.
        await Promise.race([pause(moment * operation.durationMs), running]);
      } finally {
        await victim.kill();
      }
      const hadEnded = await ending;
      const wasWriting = readFileSync(marker, 'utf8') === '1';
      const stage = wasWriting ? operation.stageOf?.(study) : undefined;
      const faults = await this.faultsIn(study, operation, acknowledged, hadEnded).catch(
        (error) => [messageOf(error)],
      );
      return {
        wasRunning: !hadEnded,
        wasWriting,
        stage,
        acknowledged: acknowledged.labels.length,
        faults,
      };
    });
  }

  close(): Promise<void> {
    return this.service.close();
  }

  private async faultsIn(
    study: string,
    operation: TimedOperation,
    acknowledged: Acknowledged,
    hadEnded: boolean,
  ): Promise<string[]> {
    const { stateOf, before, after } = operation;
    const faults = [
      ...checkFaults(study),
      ...lostWork(study, acknowledged),
      ...(operation.otherFaults?.(study) ?? []),
    ];
    if (!stateOf) return faults;
    const state = stateOf(study);
    if (hadEnded && state !== after) faults.push('it was acknowledged, and is not all there');
    if (operation.isAllOrNothing && state !== before && state !== after) {
      faults.push('it was left half done');
    }
    await operation.run(this.call, study, acknowledged);
    await this.call('study.close', { study });
    if (stateOf(study) !== after) faults.push('repeating it did not complete it');
    return [...faults, ...checkFaults(study)];
  }

  private async onCopy<Result>({ template }: Operation, work: (study: string) => Promise<Result>) {
    const folder = mkdtempSync(join(this.folder, 'trial-'));
    const study = join(folder, 'study.concord');
    copyFileSync(template, study);
    try {
      return await work(study);
    } finally {
      await this.call('study.close', { study });
      rmSync(folder, { recursive: true });
    }
  }
}
