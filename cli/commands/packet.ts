import type { Command } from 'commander';

export function addPacketCommand(_program: Command): void {}
