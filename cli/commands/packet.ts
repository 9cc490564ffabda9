import { type Command, Option } from 'commander';
import { type Mode, modeSchema } from '../../core/model/study.ts';
import { describePacket } from '../../core/packets/describe.ts';
import { MASK_IDS, type MaskId } from '../../core/packets/settings.ts';
import { addMasks, addPattern } from '../mask-flags.ts';
import { print, printJson } from '../terminal.ts';
import { withService } from '../with-service.ts';

interface Flags {
  rater: string;
  out: string;
  mode?: Mode;
  mask?: MaskId[];
  maskPattern?: string[];
  json?: boolean;
}

export function addPacketCommand(program: Command): void {
  program
    .command('packet')
    .description('write a file that holds one rater’s part, and only what they may see')
    .argument('<study>')
    .requiredOption('--rater <name>')
    .requiredOption('--out <file>', 'a new .concord file, or this rater’s earlier packet')
    .addOption(
      new Option(
        '--mode <mode>',
        'default: as set under Study, Packets, which starts blind',
      ).choices(modeSchema.options),
    )
    .option('--mask <names>', `also mask these: ${MASK_IDS.join(', ')}`, addMasks)
    .option('--mask-pattern <pattern>', 'also mask what this RE2 pattern matches', addPattern)
    .option('--json', 'print the result as JSON')
    .action(packet);
}

async function packet(study: string, flags: Flags): Promise<void> {
  const { rater, out: path, mode, mask = [], maskPattern = [] } = flags;
  const written = await withService(async (call) => {
    const { settings: saved } = await call('packet.overview', { study });
    const settings = {
      mode: mode ?? saved.mode,
      masks: [...new Set([...saved.masks, ...mask])],
      patterns: [...saved.patterns, ...maskPattern],
    };
    return call('packet.write', { study, forRater: rater, path, settings });
  });
  if (flags.json) printJson({ file: path, ...written });
  else print(`Wrote ${path} for ${written.rater}: ${describePacket(written)}.`);
}
