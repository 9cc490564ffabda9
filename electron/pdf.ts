import { randomUUID } from 'node:crypto';
import { BrowserWindow, session } from 'electron';
import { scheme } from './protocol.ts';
import { safePreferences } from './security.ts';

const headers = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:",
};

/** Lays out a self-contained page in a hidden window that runs no script and loads nothing else. */
export async function renderPdf(html: string): Promise<Uint8Array> {
  // A data: URL would be simpler, but Chromium caps those at 2 MB.
  const printSession = session.fromPartition(`print-${randomUUID()}`);
  printSession.protocol.handle(scheme, () => new Response(html, { headers }));
  const window = new BrowserWindow({
    show: false,
    webPreferences: { ...safePreferences, javascript: false, session: printSession },
  });
  try {
    await window.loadURL(`${scheme}://print/`);
    return await window.webContents.printToPDF({
      pageSize: 'A4',
      preferCSSPageSize: true,
      printBackground: true,
      generateTaggedPDF: true,
      generateDocumentOutline: true,
    });
  } finally {
    window.destroy();
    printSession.protocol.unhandle(scheme);
  }
}
