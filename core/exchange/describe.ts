import type { ExchangedFile } from '../contract/exchange.ts';

export function describeExchanged({ state, reason, isPlain }: ExchangedFile): string {
  return {
    merged: 'Merged',
    sent: isPlain
      ? 'Sent, but not encrypted, so other raters who use this folder can read your labels. This packet is too old to have a key: ask your lead for a new one.'
      : 'Sent',
    arriving: 'Not whole yet. It is read again when it changes',
    refused: `Refused. ${reason}`,
  }[state];
}

export function warnOfSharedPlace(place: string): string {
  return `This file is in ${place}. Syncing or sharing it while it is open can damage it and lose labels, so close it and move it to a folder that is only on this computer.`;
}
