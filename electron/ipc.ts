import { ipcMain, type WebContents } from 'electron';
import { z } from 'zod';
import type { Requests } from './channels.ts';
import { appUrl } from './protocol.ts';

const saveRequest = z.object({
  suggestedName: z.string(),
  formats: z.array(z.object({ name: z.string(), extension: z.string() })),
});

const argumentsOf: { [Name in keyof Requests]: z.ZodType<Parameters<Requests[Name]>> } = {
  dispatch: z.tuple([z.string(), z.string(), z.string().optional()]),
  cancel: z.tuple([z.string()]),
  launchStudy: z.tuple([]),
  chooseLogs: z.tuple([z.enum(['files', 'folder', 'returns'])]),
  chooseFolder: z.tuple([z.string()]),
  chooseStudy: z.tuple([]),
  chooseDestination: z.tuple([saveRequest]),
  savePdf: z.tuple([saveRequest, z.string()]),
  showMenusFor: z.tuple([z.enum(['lead', 'rater'])]),
  listening: z.tuple([]),
  flushed: z.tuple([]),
};

/** The only way in from a page. It answers the app's own top frame in `page`, and nobody else. */
export function answerRequests(page: WebContents, handlers: Requests): void {
  for (const name of Object.keys(argumentsOf) as (keyof Requests)[]) {
    const handler = handlers[name] as (...args: unknown[]) => Promise<unknown>;
    ipcMain.handle(name, ({ sender, senderFrame }, ...args) => {
      const trusted =
        sender === page && senderFrame?.parent === null && senderFrame.url.startsWith(appUrl);
      if (!trusted) throw new Error(`Refused "${name}" from a page that is not Concord's window.`);
      return handler(...argumentsOf[name].parse(args));
    });
  }
}
