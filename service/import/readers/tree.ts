import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Content, diskContent } from './content.ts';

/** An imported folder or archive. A route is the names that lead from its top to something in it. */
export interface Tree {
  /** The path to show to the user. */
  path: string;
  isArchive: boolean;
  list(route: string[]): string[];
  file(route: string[]): Content | undefined;
}

/** Hidden files belong to other programs, and `~$` marks Excel's lock on an open workbook. */
export function isVisible(name: string): boolean {
  return !/^(?:\.|~\$|__MACOSX$)/.test(name);
}

export function diskTree(top: string): Tree {
  const realTop = join(realpathSync(top), sep);
  function inside<Found>(route: string[], use: (real: string) => Found): Found | undefined {
    try {
      const real = realpathSync(join(top, ...route));
      return join(real, sep).startsWith(realTop) ? use(real) : undefined;
    } catch {
      // A file that cannot be read is treated as absent.
      return undefined;
    }
  }
  return {
    path: top,
    isArchive: false,
    list: (route) => inside(route, (real) => readdirSync(real).filter(isVisible).sort()) ?? [],
    file: (route) =>
      inside(route, (real) => {
        const stats = statSync(real);
        return stats.isFile() ? diskContent(real, stats.size) : undefined;
      }),
  };
}

export function archiveTree(path: string, members: Map<string, Content>): Tree {
  const folders = new Map<string, Set<string>>();
  for (const member of members.keys()) {
    member.split('/').forEach((name, depth, route) => {
      const folder = route.slice(0, depth).join('/');
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(name));
    });
  }
  return {
    path,
    isArchive: true,
    list: (route) => [...(folders.get(route.join('/')) ?? [])].filter(isVisible).sort(),
    file: (route) => members.get(route.join('/')),
  };
}
