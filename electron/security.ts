import { app, type Session, shell, type WebPreferences } from 'electron';
import { appUrl, devServer, scheme } from './protocol.ts';

export const safePreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  spellcheck: false,
} satisfies WebPreferences;

const localPrefixes = [`${scheme}:`, 'data:', 'blob:', 'devtools:'];
if (devServer) localPrefixes.push(appUrl, appUrl.replace(/^http/, 'ws'));

/** Lets a Copy button work. Reading the clipboard stays forbidden. */
const onlyPermission = 'clipboard-sanitized-write';

function confineSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, permission, decide) =>
    decide(permission === onlyPermission),
  );
  session.setPermissionCheckHandler((_contents, permission) => permission === onlyPermission);
  // A second wall behind the content security policy: no page reaches the network or the disk.
  session.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !localPrefixes.some((prefix) => url.startsWith(prefix)) }),
  );
  // Chromium downloads a dictionary for each listed language, even with the checker off.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
}

/** Applies to every session and page that the app will ever make. Must run before it is ready. */
export function confinePages(): void {
  app.on('session-created', confineSession);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === appUrl;
      if (!isReload) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//.test(url)) shell.openExternal(url).catch(console.error);
      return { action: 'deny' };
    });
  });
}
