import { z } from 'zod';
import type { EndedJob, Job, JobHandle } from '../jobs/job.ts';
import { jsonSchema } from '../util/json.ts';
import { inStudy, takes } from './define.ts';

const ofJob = { ...inStudy, id: z.string() };
const inPacket = true;

export const jobMethods = {
  /** The jobs that any process is running on this study, and those that stopped early. */
  'job.list': takes(inStudy).needs('rater').returns<Job[]>(),
  /** Answers when the job has stopped. Only the process that ran it has its `result`. */
  'job.wait': takes(ofJob).needs('lead', { inPacket }).returns<EndedJob>(),
  /** Stops a running job, in any process, and waits for it. One that has stopped is dismissed. */
  'job.cancel': takes(ofJob).needs('lead', { inPacket }).returns(),
  /** `changes` replaces settings that the job was started with, such as a judge's `limits`. */
  'job.resume': takes({ ...ofJob, changes: z.record(z.string(), jsonSchema).default({}) })
    .needs('lead')
    .returns<JobHandle>(),
};
