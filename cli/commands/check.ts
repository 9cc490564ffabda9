import type { Command } from 'commander';
import { basisCautions } from '../../core/present/basis.ts';
import { subjectOf } from '../../core/present/document.ts';
import { plainText } from '../../core/present/model.ts';
import { findQuestion } from '../../core/present/narrow.ts';
import { apartFrom } from '../../core/present/numbers.ts';
import {
  checkRequirement,
  type Finding,
  parseRequirement,
  type Requirement,
} from '../../core/present/requirement.ts';
import { aboutSplit } from '../../core/present/split.ts';
import { SYNTHETIC_NOTICE } from '../../core/present/subject.ts';
import { addReportOptions, type ReportFlags, resolveReportFlags } from '../report-flags.ts';
import { EXIT, print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

type Flags = ReportFlags & { require: string[]; question?: string; json?: boolean };

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('exit 1 unless a study’s figures meet every requirement')
    .argument('<study>')
    .requiredOption('--require <expressions...>', 'such as JUDGE.recall.low>=0.8, in quotes')
    .option('--question <name>', 'default: safety, or else the first question with a label')
    .option('--json', 'print the findings as JSON');
  addReportOptions(command).action(check);
}

function describe({ text, limit }: Requirement, finding: Finding): string {
  if (finding.state === 'undefined') return `UNDEFINED  ${text}  ${finding.reason}`;
  const found = `${apartFrom(finding.value, limit)}${finding.provisional ? ', provisional' : ''}`;
  return `${finding.state === 'met' ? 'PASS' : 'FAIL'}       ${text}  (found ${found})`;
}

async function check(study: string, flags: Flags): Promise<void> {
  const requirements = flags.require.map(parseRequirement);
  const report = await withService(async (call) =>
    call('report.build', { study, options: await resolveReportFlags(call, study, flags) }),
  );
  const [id, question] = findQuestion(report, flags.question ?? subjectOf(report)?.id ?? 'safety');
  const results = requirements.map((requirement) => ({
    requirement,
    finding: checkRequirement(question, requirement),
  }));

  if (report.study.synthetic) tell(SYNTHETIC_NOTICE);
  tell(`Question: ${question.title}`);
  for (const caution of basisCautions(question)) tell(plainText(caution));
  const split = aboutSplit(report);
  if (split) tell(split);
  if (flags.json) {
    const findings = results.map(({ requirement, finding }) => ({
      requirement: requirement.text,
      ...finding,
    }));
    printJson({ question: id, findings });
  } else {
    print(results.map(({ requirement, finding }) => describe(requirement, finding)).join('\n'));
  }
  if (results.some(({ finding }) => finding.state !== 'met'))
    process.exitCode = EXIT.rejectedOrFailed;
}
