import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../core/contract/index.ts';
import { integer } from '../../core/reports/document/numbers.ts';
import {
  describeOverlap,
  describeReassigned,
  describeSelection,
} from '../../core/sampling/describe.ts';
import {
  discoverySchema,
  isHandPicked,
  type PlanRequest,
  planRequestSchema,
} from '../../core/sampling/design.ts';
import { forecast, guessSchema, usualAssumptions } from '../../core/sampling/forecast.ts';
import { remarksOnProgress } from '../../core/sampling/progress.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import { checked, names, parseDecimal } from '../flag-values.ts';
import { forecastLines, outlineLines } from '../plan-lines.ts';
import { addQueryFlags, type QueryFlags, readQuery } from '../query-flags.ts';
import { print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

interface Flags extends QueryFlags, Partial<Omit<PlanRequest, 'sizes'>> {
  size?: PlanRequest['sizes'];
  assumeRate?: number;
  assumeAlpha?: number;
  assumeRecall?: number;
  reassign?: string;
  remove?: string;
  makeGold?: 'practice' | 'hidden';
  goldFrom?: string;
  dryRun?: boolean;
  json?: boolean;
}

const DEFAULT_GOLD = 10;

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function guess(text: string): number {
  if (guessSchema.safeParse(parseDecimal(text)).success) return Number(text);
  throw new InvalidArgumentError('It must lie between 0 and 1.');
}

function stratumSize(text: string, earlier: PlanRequest['sizes'] = []): PlanRequest['sizes'] {
  const [, stratum, size] = /^(.+)=(\d+)$/s.exec(text) ?? [];
  if (stratum === undefined) throw new InvalidArgumentError('Write it as STRATUM=N.');
  return [...earlier, { stratum, size: Number(size) }];
}

export function addPlanCommand(program: Command): void {
  const command = program
    .command('plan')
    .description('draw a sample and share it among raters; with no flags, list the plans')
    .argument('<study>')
    .option('--raters <names>', 'such as ada,ben,cy', names)
    .option(
      '--sample <n>',
      'how many trajectories (default: all that no plan has drawn)',
      wholeNumber,
    )
    .option('--overlap <k>', 'raters per trajectory (default: 2)', wholeNumber)
    .option(
      '--overlap-share <share>',
      'the share that get that many; the rest get one',
      parseDecimal,
    )
    .option('--seed <s>', 'a whole number (default: 1)', wholeNumber)
    .option('--name <name>', 'raters see it (default: Round 1, Round 2…)')
    .option('--strata <fields>', 'one or two of: run, a metadata key, a judge’s name', names)
    .option(
      '--size <stratum=n>',
      'how many to draw from a stratum; repeat it for others',
      stratumSize,
    )
    .addOption(
      new Option('--allocation <how>', 'for the other strata (default: proportional)').choices(
        planRequestSchema.shape.allocation.unwrap().options,
      ),
    )
    .addOption(
      new Option(
        '--discover <where>',
        'a queue of hard cases, kept out of headline figures',
      ).choices(discoverySchema.options),
    )
    .option('--practice <n>', 'practice items for each rater (default: all)', wholeNumber)
    .option('--checks <n>', 'hidden gold items for each rater (default: all)', wholeNumber)
    .option('--repeats <n>', 'items that each rater gets twice (default: 0)', wholeNumber)
    .option(
      '--assume-rate <share>',
      'for the forecast (default: 0.2, or what the judge flags)',
      guess,
    )
    .option('--assume-alpha <alpha>', 'for the forecast (default: 0.7)', guess)
    .option('--assume-recall <share>', 'for the forecast (default: 0.8)', guess)
    .option('--dry-run', 'show the plan and its forecast, and change nothing');
  addQueryFlags(command);

  // Each of these is a job of its own, so a flag that it would ignore is refused.
  const planning = command.options.map((option) => option.attributeName());
  const but = (...used: string[]) =>
    [...planning, 'reassign', 'remove', 'makeGold'].filter((name) => !used.includes(name));
  command
    .addOption(
      new Option(
        '--reassign <rater>',
        'give their unfinished work to the others, or to --raters',
      ).conflicts(but('reassign', 'raters')),
    )
    .addOption(
      new Option('--remove <plan>', 'remove a plan that has no labels').conflicts(but('remove')),
    )
    .addOption(
      new Option(
        '--make-gold <use>',
        `make gold of --sample reference labels (default: ${DEFAULT_GOLD})`,
      )
        .choices(['practice', 'hidden'])
        .conflicts(but('makeGold', 'sample', 'search', 'filter')),
    )
    .option('--gold-from <rater>', 'with --make-gold: use this rater’s labels and notes instead')
    .option('--json', 'print the result as JSON')
    .action((study: string, flags: Flags) =>
      withService(async (call) => {
        const [result, lines] = await run(call, study, flags);
        if (flags.json) printJson(result);
        else print(lines.join('\n'));
      }),
    );
}

type Reply = [result: object, lines: string[]];

async function run(call: Client, study: string, { json: _, ...flags }: Flags): Promise<Reply> {
  const { reassign: from, remove, makeGold: use, goldFrom: rater, raters } = flags;
  if (use) {
    const count = checked(planRequestSchema.pick({ sample: true }), flags).sample ?? DEFAULT_GOLD;
    const made = await call('gold.add', {
      study,
      use,
      count,
      query: await readQuery(call, study, flags),
      rater,
      from: rater ? 'own' : 'reference',
    });
    return [made, [`Made ${counted(made.added, `${use} gold item`)}, for the next plan to use.`]];
  }
  if (rater) throw new ConcordError('invalid-request', '--gold-from needs --make-gold.');
  if (from !== undefined) {
    const reassigned = await call('plan.reassign', { study, from, to: raters });
    return [reassigned, [describeReassigned(from, reassigned)]];
  }
  if (remove !== undefined) {
    await call('plan.remove', { study, plan: remove });
    return [{ removed: remove }, [`Removed ${remove}.`]];
  }
  if (raters) return plan(call, study, flags);
  if (Object.keys(flags).length === 0) return list(call, study);
  throw new ConcordError('invalid-request', 'Say who labels, with --raters A,B,C.');
}

async function plan(call: Client, study: string, flags: Flags): Promise<Reply> {
  const query = await readQuery(call, study, flags);
  const planRequest = checked(planRequestSchema, { ...flags, query, sizes: flags.size });
  const outline = await call(flags.dryRun ? 'plan.preview' : 'plan.create', {
    study,
    ...planRequest,
  });
  const usual = usualAssumptions(outline);
  const {
    assumeRate: rate = usual.rate,
    assumeAlpha: alpha = usual.alpha,
    assumeRecall: recall = usual.recall,
  } = flags;
  const expected = isHandPicked(outline) ? null : forecast(outline, { rate, alpha, recall });
  for (const warning of outline.warnings) tell(`Warning: ${warning}`);
  const ending = flags.dryRun
    ? 'This was a dry run, so nothing has changed.'
    : 'Next, make each rater’s packet with concord packet.';
  return [
    { ...outline, forecast: expected },
    [...outlineLines(outline), ...forecastLines(expected), '', ending],
  ];
}

async function list(call: Client, study: string): Promise<Reply> {
  const plans = await call('plan.list', { study });
  const lines = plans.flatMap((each) => [
    `${each.name}: ${describeSelection(each)} ${describeOverlap(each)}`,
    ...each.parts.map((part) => {
      const { rater, done, total, hasLeft } = part;
      const counts = [`${integer(done)} of ${integer(total)} done`, ...remarksOnProgress(part)];
      return `  ${rater}: ${counts.join(' · ')}${hasLeft ? ' (left)' : ''}`;
    }),
  ]);
  const result = { plans, raters: await call('plan.progress', { study }) };
  return [
    result,
    plans.length > 0 ? lines : ['The study has no plan. Make one with --raters A,B,C.'],
  ];
}
