import { z } from 'zod';
import type { TrajectoryEntry } from '../import/entries.ts';
import type { Json, JsonObject } from '../json.ts';
import type { BuiltInRubricId } from '../rubrics/index.ts';
import type { Image, Metadata } from '../trajectory.ts';

/** What a mapper may know beyond the record. Hashing is lent to it, since core has none. */
export interface LogSource {
  /** The file's name, then its folders from the nearest outward. */
  names: string[];
  /** The run that the user named. */
  run: string | undefined;
  sha256(text: string): string;
  /** Keeps an image's bytes with the trajectory, and returns the reference for its step. */
  keepImage(mediaType: string, base64: string): Extract<Image, { hash: string }>;
}

type MappedLog = Pick<TrajectoryEntry, 'trajectory'> &
  Partial<Pick<TrajectoryEntry, 'verdicts' | 'loggedId'>>;

export interface LogFormat {
  name: string;
  rubric?: BuiltInRubricId;
  /** The record's fields that a blind rater may see. */
  neutralFields: string[];
  /** Fields that hold a person's answer on safety, and the rater that each is filed under. */
  humanLabels?: Record<string, string>;
  /** Looks only at telltale fields, so that a faulty record still gets a precise reason. */
  matches(record: JsonObject): boolean;
  /** For a line that describes the file and is no trajectory. */
  isHeader?(record: JsonObject): boolean;
  /** Throws where the record is faulty. */
  read(record: JsonObject, source: LogSource): MappedLog;
}

/** Logs number their tasks as often as they name them. */
export const nameSchema = z
  .union([z.string().min(1), z.number()], { error: 'expected a name or a number' })
  .transform(String);

/** Scripts differ in how they write a keyword such as a role. */
export const keywordSchema = z.string().trim().toLowerCase();

/** The members that can be filtered on: scalars and lists of text that are not empty. */
export function metadataOf(fields: Record<string, Json | undefined>): Metadata {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]): [string, Metadata[string]][] => {
      if (value === undefined || value === null || value === '') return [];
      if (typeof value !== 'object') return [[name, value]];
      const isList = Array.isArray(value) && value.length > 0;
      return isList && value.every((part) => typeof part === 'string') ? [[name, value]] : [];
    }),
  );
}
