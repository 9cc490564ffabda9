import { create } from 'zustand';
import type { SaveRequest } from '../../core/contract/host.ts';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { describePacket } from '../../core/packets/describe.ts';
import { RETURN_EXTENSION } from '../../core/packets/work.ts';
import { counted } from '../../core/util/plural.ts';
import { enterPreview, openStudy } from '../app/actions.ts';
import { notify, showDialog, useApp } from '../app/store.ts';
import { call } from '../client.ts';
import { host } from '../host/index.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { fileNameFor } from '../ui/file-name.ts';

export type PacketPage = 'guidelines' | 'queue';

/** Null until the rater chooses: the guidelines then come first, unless they have been read. */
export const usePacketPage = create<{ page: PacketPage | null }>(() => ({ page: null }));

export function showPacketPage(page: PacketPage): void {
  usePacketPage.setState({ page });
}

function fileOf(rater: string, extension: string): string {
  // The rater's name must survive the cut, since it tells one packet from another.
  const study = [...(useApp.getState().study?.name ?? '')].slice(0, 30).join('');
  return fileNameFor(`${study} - ${rater}`, extension);
}

function saving(rater: string, name: string, extension: string): SaveRequest {
  return {
    suggestedName: fileOf(rater, extension),
    formats: [{ name, extension: extension.slice(1) }],
  };
}

const writePacket = (study: string, forRater: string, path: string) =>
  call('packet.write', { study, forRater, path });

export async function savePacket(study: string, rater: string): Promise<void> {
  await host.saveFile(saving(rater, 'Concord packet', STUDY_EXTENSION), async (path) => {
    notify(`Saved ${rater}’s packet: ${describePacket(await writePacket(study, rater, path))}.`);
  });
}

export async function saveAllPackets(study: string, raters: string[]): Promise<void> {
  // A browser cannot choose a folder, so there each packet is a download.
  if (host.kind === 'browser') {
    for (const rater of raters) {
      await host.saveFile(saving(rater, 'Concord packet', STUDY_EXTENSION), (path) =>
        writePacket(study, rater, path),
      );
    }
    notify(
      `Sent ${counted(raters.length, 'packet')} to your downloads. Allow them all if the browser asks, and send each rater only their own.`,
    );
    return;
  }
  const folder = await host.chooseFolder('Save Packets In');
  if (folder === null) return;
  for (const rater of raters) {
    await writePacket(study, rater, `${folder}/${fileOf(rater, STUDY_EXTENSION)}`);
  }
  notify(`Saved ${counted(raters.length, 'packet')} in ${folder}. Send each rater only their own.`);
}

export async function previewPacket(study: string, rater: string): Promise<void> {
  const viewer = useApp.getState().rater;
  const { path } = await call('packet.preview', { study, forRater: rater, rater: viewer });
  await enterPreview(await call('study.get', { study: path }));
}

export async function endPreview(): Promise<void> {
  const { previewOf } = useApp.getState();
  if (previewOf !== null) await openStudy(previewOf, 'study');
}

export async function chooseReturns(): Promise<void> {
  const files = await host.chooseLogs('returns');
  if (files.length > 0) showDialog({ name: 'merge', files });
}

/** False if the rater cancelled. */
export async function saveReturnFile(study: string, rater: string): Promise<boolean> {
  await flushDrafts();
  return host.saveFile(saving(rater, 'Concord return file', RETURN_EXTENSION), (path) =>
    call('packet.sendBack', { study, path }),
  );
}
