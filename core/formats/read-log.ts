import { z } from 'zod';
import { messageOf } from '../errors.ts';
import type { ImportEntry, Place, TrajectoryEntry } from '../import/entries.ts';
import { isJsonObject, type Json, type JsonObject } from '../json.ts';
import { listOf } from '../tables/spelling.ts';
import { LOG_FORMATS } from './index.ts';
import type { LogFormat, LogSource } from './log-format.ts';
import type { RatingFields } from './rating-fields.ts';

/** An array that begins with one of these is one conversation, not a list of records. */
export function isMessage(value: Json): boolean {
  return isJsonObject(value) && typeof value.role === 'string' && !formatOf(value);
}

export function recordOf(value: Json): JsonObject | undefined {
  if (Array.isArray(value)) return { messages: value };
  return isJsonObject(value) ? value : undefined;
}

export function formatOf(record: JsonObject): LogFormat | undefined {
  return LOG_FORMATS.find((format) => format.matches(record));
}

/** The record's trajectory, and a rejection for whatever of it could not be read. */
export function readRecord(
  value: Json,
  place: Place,
  source: LogSource,
  fields: RatingFields,
): ImportEntry[] {
  const record = recordOf(value);
  const format = record && formatOf(record);
  if (!record || !format) {
    if (record && LOG_FORMATS.some(({ isHeader }) => isHeader?.(record))) return [];
    const fields = isJsonObject(value) ? listOf(Object.keys(value)) : '';
    const reason = `not a trajectory in a known format${fields && `: its fields are ${fields}`}`;
    return [{ kind: 'rejected', ...place, reason }];
  }
  try {
    const { verdicts = [], ...mapped } = format.read(record, source);
    const ratings = fields.read(record, format, place);
    const entry: TrajectoryEntry = {
      kind: 'trajectory',
      ...place,
      ...mapped,
      format: format.name,
      rubric: format.rubric,
      record,
      neutralFields: format.neutralFields,
      labels: ratings.labels,
      verdicts: [...verdicts, ...ratings.verdicts],
    };
    return [...ratings.notices, entry];
  } catch (error) {
    const reason = `not a valid ${format.name} record: ${faultOf(error)}`;
    return [{ kind: 'rejected', ...place, reason }];
  }
}

export function faultOf(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  if (!issue) return messageOf(error);
  return `${z.core.toDotPath(issue.path)}: ${issue.message.replace(/^Invalid \w+: /, '')}`;
}
