import type { Work, WorkEvent } from '../../core/packets/work.ts';
import type { Connection } from '../sqlite/connection.ts';
import { contentId } from '../sqlite/hash.ts';
import { listRepeatedItems } from './turns.ts';

/** In a packet, a hidden repeat is a rating like any other, of a second item with an id of its own. */
export function disguised<Turn extends Pick<WorkEvent, 'item' | 'role'>>(turn: Turn): Turn {
  return turn.role === 'repeat' ? { ...turn, item: twinOf(turn.item), role: 'rating' } : turn;
}

function twinOf(id: string): string {
  return contentId(`repeat of ${id}`);
}

/** A packet's work in the lead's terms. A repeat is known even once it is no longer assigned. */
export function undisguised(db: Connection, work: Work): Work {
  const candidates = new Set([...listRepeatedItems(db), ...work.events.map(({ item }) => item)]);
  const originals = new Map([...candidates].map((id) => [twinOf(id), id]));
  return {
    ...work,
    events: work.events.map((event) => {
      const item = originals.get(event.item);
      return item === undefined ? event : { ...event, item, role: 'repeat' };
    }),
    exposures: work.exposures.map(({ item, shown }) => ({
      item: originals.get(item) ?? item,
      shown,
    })),
  };
}
