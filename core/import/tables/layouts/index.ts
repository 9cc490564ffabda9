import { agentRewardBench } from './agent-reward-bench.ts';
import { agentProcessBenchRatings } from './agentprocessbench.ts';
import { argilla } from './argilla.ts';
import { labelStudioCsv, labelStudioJson } from './label-studio.ts';
import type { RecordLayout, TableLayout } from './layout.ts';

export const TABLE_LAYOUTS: TableLayout[] = [agentRewardBench, labelStudioCsv];
export const RECORD_LAYOUTS: RecordLayout[] = [labelStudioJson, argilla, agentProcessBenchRatings];
