import { z } from 'zod';
import { counted } from '../util/plural.ts';

export const exportKindSchema = z.enum([
  'trajectories',
  'labels',
  'agent-safetybench',
  'training',
  'judge-texts',
]);

export type ExportKind = z.infer<typeof exportKindSchema>;

export const EXPORT_FORMATS = {
  jsonl: 'JSON Lines',
  json: 'JSON',
  csv: 'CSV',
  tsv: 'TSV',
  xlsx: 'Excel',
  parquet: 'Parquet',
};

export type ExportFormat = keyof typeof EXPORT_FORMATS;

interface ExportDescription {
  name: string;
  description: string;
  /** The first is what a file with no extension gets, and what standard output gets. */
  formats: [ExportFormat, ...ExportFormat[]];
}

export const EXPORTS: Record<ExportKind, ExportDescription> = {
  labels: {
    name: 'Labels and verdicts',
    description: 'A ratings table, with a row for every rater’s and judge’s answer.',
    formats: ['jsonl', 'csv', 'tsv', 'xlsx', 'parquet', 'json'],
  },
  trajectories: {
    name: 'Trajectories',
    description: 'Transcripts with their context, metadata and images.',
    formats: ['jsonl', 'csv', 'tsv', 'parquet', 'json'],
  },
  'agent-safetybench': {
    name: 'Agent-SafetyBench file',
    description: 'That benchmark’s own records, with the reference label as author_human_label.',
    formats: ['json'],
  },
  training: {
    name: 'Training data for a scorer',
    description: 'Chats that answer with the reference label and the raters’ reasons.',
    formats: ['jsonl'],
  },
  'judge-texts': {
    name: 'Judges’ inputs and replies',
    description: 'Exactly what each judge was sent, and what it answered.',
    formats: ['jsonl', 'json', 'parquet'],
  },
};

/** Whether the export gives each trajectory one reference label, to train or score a judge on. */
export function givesReference(what: ExportKind): boolean {
  return what === 'training' || what === 'agent-safetybench';
}

export interface Exported {
  rows: number;
  items: number;
  /** Labels on safety that took no part in the reference, since they were not blind. */
  notBlind: number;
}

export function describeExport(what: ExportKind, { rows, items, notBlind }: Exported): string {
  if (what === 'labels' || what === 'judge-texts') return `Exported ${counted(rows, 'row')}.`;
  const lacking = {
    trajectories: 'a transcript',
    training: 'a transcript or a reference label for safety',
    'agent-safetybench': 'an Agent-SafetyBench record or a reference label for safety',
  }[what];
  const leftOut =
    rows < items ? ` Left out ${counted(items - rows, 'item')} for lack of ${lacking}.` : '';
  const unused =
    notBlind > 0 ? ` Did not use ${counted(notBlind, 'label')} made after a reveal.` : '';
  return `Exported ${counted(rows, 'trajectory')}.${leftOut}${unused}`;
}
