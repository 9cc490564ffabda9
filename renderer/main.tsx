import './configure-zod.ts';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import './ui/ui.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { launch } from './app/actions.ts';
import { App } from './app/app.tsx';
import { BackupsEverywhere } from './backups/backups-everywhere.tsx';
import { watchForTrouble } from './backups/watch.ts';
import { followChanges } from './changes/follow-changes.ts';
import { queryClient } from './client.ts';

const root = document.getElementById('root');
if (!root) throw new Error('the page has no root element');

followChanges();
watchForTrouble();
void launch();
createRoot(root).render(
  <QueryClientProvider client={queryClient}>
    <App />
    <BackupsEverywhere />
  </QueryClientProvider>,
);
