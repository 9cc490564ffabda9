import { delimiter, dirname } from 'node:path';
import { condaNode, hasCondaNode } from './conda.js';
import { findOnPath } from './run.js';

/**
 * Whether a Node runs TypeScript as it is, and is one that undici and better-sqlite3 support.
 * @param {string} version
 */
export function isRecentNode(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

/** Resolves to a Node that can run Concord, which is from then on the one that children find. */
export async function switchToRecentNode() {
  if (isRecentNode(process.versions.node)) return process.execPath;
  if (!hasCondaNode() && !findOnPath('micromamba')) {
    throw new Error(
      `Node ${process.versions.node} cannot run Concord. Install Node 24 from https://nodejs.org and try again.`,
    );
  }
  const node = await condaNode();
  process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  return node;
}
