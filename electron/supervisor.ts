import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { type UtilityProcess, utilityProcess } from 'electron';
import type { Outcome } from '../core/util/errors.ts';
import type { FromService, ToService } from './channels.ts';
import { vault } from './vault.ts';

const patienceMs = 5000;
/** After an import is removed from a large study, closing writes the whole file afresh. */
const closingLimitMs = 180_000;

const unavailableJson = JSON.stringify({
  ok: false,
  error: {
    code: 'unavailable',
    message:
      "Concord's service stopped before it answered, so this may not have happened. Try again.",
  },
} satisfies Outcome<never>);

/** Runs the service in a utility process, and starts another for the next call if it dies. */
export class Supervisor {
  readonly #entry: string;
  readonly #waiting = new Map<string, PromiseWithResolvers<string>>();
  #child: UtilityProcess | null = null;
  #closed = false;

  constructor(entry: string) {
    this.#entry = entry;
  }

  /** Resolves to the outcome as JSON text, and never rejects. */
  async dispatch(method: string, paramsJson: string, id: string = randomUUID()): Promise<string> {
    if (this.#closed) return unavailableJson;
    const reply = Promise.withResolvers<string>();
    this.#waiting.set(id, reply);
    this.#child ??= this.#start();
    this.#child.postMessage({ id, method, paramsJson } satisfies ToService);
    return reply.promise;
  }

  cancel(id: string): void {
    this.#child?.postMessage({ cancel: id } satisfies ToService);
  }

  /** Lets calls finish and studies close, which folds each one's write-ahead log into its file. */
  async close(): Promise<void> {
    this.#closed = true;
    const replies = [...this.#waiting.values()].map((reply) => reply.promise);
    await Promise.race([Promise.all(replies), delay(patienceMs)]);
    const child = this.#child;
    if (!child) return;
    child.postMessage('close' satisfies ToService);
    await Promise.race([once(child, 'exit'), delay(closingLimitMs)]);
  }

  #start(): UtilityProcess {
    const child = utilityProcess.fork(this.#entry, [], { serviceName: 'Concord service' });
    child.on('message', async (message: FromService) => {
      if ('ticket' in message) {
        const text = await vault[message.ask](message.text);
        child.postMessage({ ticket: message.ticket, text } satisfies ToService);
        return;
      }
      const { id, outcomeJson } = message;
      this.#waiting.get(id)?.resolve(outcomeJson);
      this.#waiting.delete(id);
    });
    // `exit` follows. Without a listener, this event would bring down the main process too.
    child.on('error', (type, location) => console.error(`Service: ${type} at ${location}`));
    child.once('exit', () => {
      this.#child = null;
      for (const reply of this.#waiting.values()) reply.resolve(unavailableJson);
      this.#waiting.clear();
    });
    return child;
  }
}
