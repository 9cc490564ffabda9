/** A second, windowless app for the command line. It prints FOLDER/page.html to FOLDER/page.pdf. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { renderPdf } from './pdf.ts';
import { registerScheme } from './protocol.ts';
import { confinePages } from './security.ts';

const folder = app.commandLine.getSwitchValue('folder');

async function print(): Promise<void> {
  await app.whenReady();
  const html = await readFile(join(folder, 'page.html'), 'utf8');
  await writeFile(join(folder, 'page.pdf'), await renderPdf(html));
}

app.setPath('userData', join(folder, 'profile'));
app.disableHardwareAcceleration();
app.dock?.hide();
// By default the app would quit with its window, before the file is written.
app.on('window-all-closed', () => {});
registerScheme();
confinePages();
print().then(
  () => app.exit(0),
  (error) => {
    console.error(error);
    app.exit(1);
  },
);
