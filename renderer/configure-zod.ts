import { config } from 'zod';

// Zod otherwise probes for `eval` when a schema is defined, which the page's policy forbids.
config({ jitless: true });
