import { create } from 'zustand';

/** Whether transcripts are shown raw. The setting is kept from one trajectory to the next. */
export const useRawView = create(() => ({ raw: false }));

export function toggleRaw(): void {
  useRawView.setState(({ raw }) => ({ raw: !raw }));
}

export const RAW_ACTION = { name: 'Switch between raw and styled text', run: toggleRaw };
