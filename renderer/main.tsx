import { createRoot } from 'react-dom/client';
import { host } from './host/index.ts';

const root = document.getElementById('root');
if (root) createRoot(root).render(<h1>Concord ({host.kind})</h1>);
