#!/usr/bin/env node
/** The `concord` command. */
import { runConcord } from './launcher/prepare.js';
import { exitWith } from './launcher/run.js';

await exitWith(() => runConcord(process.argv.slice(2)));
