/** Everyone in a team can open its shared folder, so the return files there are encrypted. */
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Work } from '../../core/packets/work.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { returnKeyOf } from '../../db/packets/return-key.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readSettings } from '../../db/study/settings.ts';

const CIPHER = 'aes-256-gcm';

export const encryptedWorkSchema = z.object({
  study: z.string(),
  rater: z.string(),
  nonce: z.string(),
  tag: z.string(),
  data: z.string(),
});
type EncryptedWork = z.infer<typeof encryptedWorkSchema>;

export function encryptWork(work: Work, key: string): EncryptedWork {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), nonce);
  const data = Buffer.concat([cipher.update(JSON.stringify(work)), cipher.final()]);
  return {
    study: work.study.id,
    rater: work.rater,
    nonce: nonce.toString('base64'),
    tag: cipher.getAuthTag().toString('base64'),
    data: data.toString('base64'),
  };
}

/** Throws with the code `withheld` if the file is for another study, or another rater's packet. */
export function decryptWork(
  db: Connection,
  { study, rater, nonce, tag, data }: EncryptedWork,
): unknown {
  const key = study === readSettings(db).id && returnKeyOf(db, rater);
  if (!key) {
    throw new ConcordError(
      'withheld',
      `It is encrypted for the study that made ${rater}’s packet.`,
    );
  }
  try {
    const decipher = createDecipheriv(
      CIPHER,
      Buffer.from(key, 'hex'),
      Buffer.from(nonce, 'base64'),
    );
    decipher.setAuthTag(Buffer.from(tag, 'base64'));
    return JSON.parse(
      Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString(),
    );
  } catch {
    throw new ConcordError(
      'unusable-input',
      `It is encrypted for another copy of this study. Ask ${rater} to choose Send back, and merge the file that it saves.`,
    );
  }
}
