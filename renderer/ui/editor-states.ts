import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** An editor's state for each study's path. It is kept across launches, so that no draft is lost. */
export function createDesks<Desk extends object>(name: string, fresh: Desk) {
  const useDesks = create(persist<Record<string, Desk>>(() => ({}), { name }));
  return {
    useDesk: (study: string): Desk => useDesks((desks) => desks[study] ?? fresh),
    updateDesk(study: string, change: Partial<Desk> | ((desk: Desk) => Partial<Desk>)): void {
      useDesks.setState(({ [study]: desk = fresh }) => ({
        [study]: { ...desk, ...(typeof change === 'function' ? change(desk) : change) },
      }));
    },
  };
}
