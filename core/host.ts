import type { Dispatch } from './contract/index.ts';

/** What a native menu, or a second launch, asks the window to do. */
export type Command =
  | { name: 'new-study' | 'open-study' | 'open-example' | 'close-study' }
  | { name: 'import-files' | 'import-folder' | 'export-trajectories' | 'export-labels' }
  | { name: 'show-library' | 'show-label' | 'show-reports' | 'show-study' }
  | { name: 'switch-rater' | 'show-keys' }
  | { name: 'open-path'; path: string };

export interface SaveRequest {
  suggestedName: string;
  formats: { name: string; extension: string }[];
}

/**
 * What the interface needs from its surroundings. The desktop answers with native dialogs and the
 * browser with uploads and downloads. Every path is one that the service can open.
 */
export interface Host<Drop> {
  kind: 'desktop' | 'browser';
  dispatch: Dispatch;
  /** The study named on the command line, if any. */
  launchStudy(): Promise<string | null>;
  chooseLogs(what: 'files' | 'folder'): Promise<string[]>;
  /** Must be called while the drop event is being handled. */
  receiveDrop(drop: Drop): Promise<string[]>;
  chooseStudy(): Promise<string | null>;
  /** Asks where to save, has `write` fill that path, and hands it over. False if cancelled. */
  saveFile(request: SaveRequest, write: (path: string) => Promise<unknown>): Promise<boolean>;
  onCommand(listener: (command: Command) => void): () => void;
}
