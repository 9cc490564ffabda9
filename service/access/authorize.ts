import { type Caller, type CallerRole, hasRole } from '../../core/contract/caller.ts';
import type { Needs } from '../../core/contract/define.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { Packet } from '../../db/packets/packet.ts';

const WHO_MAY: Record<CallerRole, string> = {
  rater: 'a member of the study',
  reviewer: 'a reviewer or a lead',
  lead: 'a lead',
  owner: 'someone at the computer that holds the study',
};

/** Refuses a call that is above the caller's role, or made under another person's name. */
export function authorize(needs: Needs, caller: Caller, rater?: string | null): void {
  const { name } = caller;
  if (!hasRole(caller, needs.role)) {
    throw new ConcordError('forbidden', `Only ${WHO_MAY[needs.role]} can do that.`);
  }
  if (name !== null && rater != null && rater !== name) {
    throw new ConcordError('forbidden', `${name} cannot work under the name ${rater}.`);
  }
}

/** In a packet, whoever calls can do only what its rater may, and only under that rater's name. */
export function authorizeInPacket(needs: Needs, packet: Packet, rater?: string | null): void {
  const refuse = (message: string) => new ConcordError('withheld', message);
  const whose = `This file is ${packet.rater}’s packet`;
  if (needs.role !== 'rater') {
    if (!needs.inPacket) {
      throw refuse(`${whose}, which is only for labeling. Do that in the study that it came from.`);
    }
    if (packet.previewOf !== null) {
      throw refuse('This is a preview, so nothing goes into it or out of it.');
    }
  }
  if (rater != null && rater !== packet.rater) {
    throw refuse(`${whose}, so ${rater} cannot label in it.`);
  }
}
