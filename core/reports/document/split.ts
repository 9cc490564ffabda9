import { describeOpenings, splitCautions } from '../../judges/split.ts';
import { listNames } from '../../util/plural.ts';
import type { ReportScope } from '../types.ts';
import { type Page, present } from './model.ts';

/** The sentences that must accompany any judge's figures in a study with a test split. */
export function aboutSplit({ split }: ReportScope): string | null {
  if (!split) return null;
  const names = split.developmentOnly;
  const [is, its] = names.length === 1 ? ['is', 'its'] : ['are', 'their'];
  return present([
    'Tasks are split into development and test.',
    describeOpenings(split),
    ...splitCautions(split),
    names.length > 0 &&
      `${listNames(names)} ${is} measured on development tasks only, since ${its} test figures have not been opened.`,
  ]).join(' ');
}

/** An empty page gets the caution too, since unopened test figures may be why it is empty. */
export function withSplitCaution(page: Page, report: ReportScope): Page {
  const caution = aboutSplit(report);
  if (caution === null) return page;
  return page.panels.length === 0
    ? { ...page, basis: [...page.basis, ` ${caution}`] }
    : { ...page, cautions: [...page.cautions, [caution]] };
}
