import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import {
  countUnsent,
  noteGuidelinesRead,
  type Packet,
  readPacket,
  readPacketSettings,
  savePacketSettings,
} from '../../db/packets/packet.ts';
import { readDrafts } from '../../db/packets/work.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { isStudyFile } from '../../db/sqlite/open.ts';
import { readSettings } from '../../db/study/settings.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { runTask } from '../runtime/pool.ts';
import type { PacketJournals } from './journals.ts';
import { mergeFiles } from './merge-files.ts';
import { packetProgress } from './overview.ts';
import { isPacketOf, isReturnFile, writeReturnFile } from './return-file.ts';
import { writePacket } from './write-packet.ts';

function requirePacket(db: Connection): Packet {
  const packet = readPacket(db);
  if (packet) return packet;
  throw new ConcordError('invalid-request', `${db.path} is a study, not a rater’s packet.`);
}

export function packetHandlers(
  studies: OpenStudies,
  jobs: JobRunner,
  journals: PacketJournals,
  home: string,
): FeatureHandlers<'packet'> {
  const previews = join(home, 'previews');
  return {
    'packet.overview': (_, { db, signal }) => runTask('packet.overview', null, { db, signal }),
    'packet.configure': ({ settings }, { db }) =>
      db.writeWhenFree(() => {
        savePacketSettings(db, settings);
        return null;
      }),
    'packet.countMasks': (params, { db, signal }) =>
      runTask('packet.countMasks', params, { db, signal }),
    'packet.write': async ({ forRater: rater, path, settings }, { db, signal }) => {
      if (isPacketOf(db, path)) await studies.close(path);
      const request = { rater, path, settings: settings ?? readPacketSettings(db) };
      const spec = { kind: 'packet', key: resolve(path), title: `Packet for ${rater}`, signal };
      return jobs.run(db, spec, (job) => writePacket(db, request, job.control));
    },
    'packet.preview': async ({ forRater, rater }, { db, signal }) => {
      const settings = readPacketSettings(db);
      if (rater === null && settings.mode !== 'blind') {
        throw new ConcordError(
          'withheld',
          'This packet shows verdicts, and Concord records who has seen them. Give your name first.',
        );
      }
      // One that was open when the app last closed is still there.
      rmSync(previews, { recursive: true, force: true });
      mkdirSync(previews, { recursive: true });
      const path = join(previews, randomUUID() + STUDY_EXTENSION);
      const preview = { of: db.path, by: rater };
      await writePacket(db, { rater: forRater, path, settings, preview }, { signal });
      return { path };
    },
    'packet.endPreview': async ({ study }) => {
      if (!readPacket(await studies.get(study))?.previewOf) {
        throw new ConcordError('invalid-request', `${study} is not a preview.`);
      }
      await studies.close(study);
      rmSync(study);
      return null;
    },
    'packet.findReturns': async ({ study, files }) => {
      const db = study === undefined ? undefined : await studies.get(study);
      const lead = db && readSettings(db).packetFor === null ? db : undefined;
      return files.filter((file) =>
        isStudyFile(file) ? lead && isPacketOf(lead, file) : isReturnFile(file),
      );
    },
    'packet.merge': ({ files, dryRun }, { db, signal }) => {
      const title = `${dryRun ? 'Check' : 'Merge'} of ${counted(files.length, 'return file')}`;
      const spec = {
        kind: 'merge',
        key: dryRun ? 'check' : 'merge',
        title,
        isRoutine: dryRun,
        signal,
      };
      return jobs.run(db, spec, (job) => mergeFiles(db, files, { dryRun, ...job.control }));
    },

    'packet.status': (_, { db }) => {
      const { rater, isMasked, hasReadGuidelines } = requirePacket(db);
      return {
        ...packetProgress(db, rater),
        drafts: readDrafts(db, rater).length,
        unsent: countUnsent(db),
        isMasked: isMasked === 1,
        hasReadGuidelines: hasReadGuidelines === 1,
        isSuperseded: journals.isSuperseded(db),
      };
    },
    'packet.readGuidelines': (_, { db }) =>
      db.writeWhenFree(() => {
        noteGuidelinesRead(db);
        return null;
      }),
    'packet.sendBack': async ({ path }, { db }) => {
      const { events } = await writeReturnFile(db, requirePacket(db).rater, path);
      return { events: events.length };
    },
  };
}
