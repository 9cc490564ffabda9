import type { DesktopRequests } from '../core/contract/host.ts';

/** Everything that a page can send to the main process. The name is the IPC channel. */
export interface Requests extends DesktopRequests {
  /** The page has a listener for commands. */
  listening(): Promise<void>;
  /** The page has sent its last calls, in answer to `closing`. */
  flushed(): Promise<void>;
}

/** Everything that the main process sends to a page. */
export const notices = { command: 'command', closing: 'closing' } as const;

export type ToService =
  | { id: string; method: string; paramsJson: string }
  | { cancel: string }
  | { ticket: number; text: string | null }
  | 'close';

/** The answer to a call, or a request to the vault, which is answered under its ticket. */
export type FromService =
  { id: string; outcomeJson: string } | { ticket: number; ask: 'seal' | 'unseal'; text: string };
