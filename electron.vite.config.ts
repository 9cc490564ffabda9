import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { outFolder, root } from './scripts/launcher/folders.js';

// A build outside the checkout still has to load as ES modules and find better-sqlite3.
if (!outFolder.startsWith(root + sep) && !existsSync(join(outFolder, 'node_modules'))) {
  mkdirSync(outFolder, { recursive: true });
  writeFileSync(join(outFolder, 'package.json'), '{ "type": "module" }\n');
  symlinkSync(join(root, 'node_modules'), join(outFolder, 'node_modules'), 'junction');
}

const reportWorker = join(root, 'service/reports/report-worker.ts');

export default defineConfig({
  main: {
    build: {
      outDir: join(outFolder, 'main'),
      emptyOutDir: true,
      // The command line shares these chunks, and runs on the oldest Node that we support.
      target: 'node22',
      rolldownOptions: {
        input: {
          main: join(root, 'electron/main.ts'),
          'service-process': join(root, 'electron/service-process.ts'),
          'print-main': join(root, 'electron/print-main.ts'),
          cli: join(root, 'cli/main.ts'),
          ...(existsSync(reportWorker) && { 'report-worker': reportWorker }),
        },
        // One flat folder, so that code in any chunk finds the other entries beside itself.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      outDir: join(outFolder, 'preload'),
      emptyOutDir: true,
      rolldownOptions: {
        input: join(root, 'electron/preload.ts'),
        // A sandboxed preload script cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: join(root, 'renderer'),
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      outDir: join(outFolder, 'renderer'),
      emptyOutDir: true,
      // `concord serve` sends this bundle to whichever browser the user has.
      target: 'es2023',
      minify: true,
      // Monaco is one large chunk, read from the local disk.
      chunkSizeWarningLimit: 5000,
      rolldownOptions: { input: join(root, 'renderer/index.html') },
    },
  },
});
