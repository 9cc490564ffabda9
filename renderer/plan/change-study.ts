import { reloadStudy } from '../app/actions.ts';
import { refresh } from '../client.ts';
import { flushDrafts } from '../label/sessions.ts';

/** For a change that can move a rater to another item: their draft is saved first. */
export async function changeStudy<Result>(change: () => Promise<Result>): Promise<Result> {
  await flushDrafts();
  const result = await change();
  void Promise.allSettled([reloadStudy(), refresh()]);
  return result;
}
