/** The utility process. It hosts the service, so that SQLite never blocks a window. */
import { net } from 'electron';
import { createService } from '../service/index.ts';
import type { FromService, ToService } from './channels.ts';

// Electron only warns of these. Dying is safer than running on in an unknown state.
process.on('unhandledRejection', (reason) => {
  console.error(reason);
  process.exit(1);
});

// A terminal signals every process of the app. This one waits for the main process's word.
for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => {});

const tickets = new Map<number, (text: string | null) => void>();
let lastTicket = 0;

function askVault(ask: 'seal' | 'unseal', text: string): Promise<string | null> {
  const ticket = ++lastTicket;
  process.parentPort.postMessage({ ticket, ask, text } satisfies FromService);
  return new Promise((resolve) => tickets.set(ticket, resolve));
}

const service = createService({
  // Chromium follows the system's proxies and certificates, but opens at most six HTTP/1.1
  // connections to a host, which would starve a model server nearby. Those speak plain HTTP.
  fetch: (url, init) => (/^https:/i.test(url) ? net.fetch(url, init) : fetch(url, init)),
  vault: { seal: (text) => askVault('seal', text), unseal: (text) => askVault('unseal', text) },
});

const running = new Map<string, AbortController>();

async function receive(message: ToService): Promise<void> {
  if (message === 'close') {
    await service.close();
    process.exit(0);
  }
  if ('ticket' in message) {
    tickets.get(message.ticket)?.(message.text);
    tickets.delete(message.ticket);
    return;
  }
  if ('cancel' in message) return running.get(message.cancel)?.abort();
  const controller = new AbortController();
  running.set(message.id, controller);
  const outcome = await service.dispatch(
    message.method,
    JSON.parse(message.paramsJson),
    controller.signal,
  );
  running.delete(message.id);
  const reply: FromService = { id: message.id, outcomeJson: JSON.stringify(outcome) };
  process.parentPort.postMessage(reply);
}

process.parentPort.on('message', ({ data }) => receive(data));
