import type { Backup } from '../../core/contract/backups.ts';
import { counted } from '../../core/util/plural.ts';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/moment.ts';
import './backups.css';

const REASONS: Record<Backup['reason'], string> = {
  automatic: 'Automatic',
  manual: 'Made on request',
  rescue: 'Rescued when the file was moved, replaced or deleted',
};

export function contentsOf({ labels, trajectories }: Backup): string {
  return `${counted(labels, 'label')}, ${counted(trajectories, 'trajectory')}`;
}

function sizeOf({ bytes }: Backup): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

interface BackupListProps {
  backups: Backup[];
  verb: string;
  disabled?: boolean;
  onChoose: (backup: Backup) => void;
}

export function BackupList({ backups, verb, disabled, onChoose }: BackupListProps) {
  return (
    <ul className="backup-list" aria-label="Backups">
      {backups.map((backup) => (
        <li className="row" key={backup.name}>
          <p className="spacer">
            <strong>{moment(backup.takenAt)}</strong> · {contentsOf(backup)}
            <small className="muted">
              {REASONS[backup.reason]} · {sizeOf(backup)}
            </small>
          </p>
          <Button
            aria-label={`Restore the backup of ${moment(backup.takenAt)}`}
            disabled={disabled}
            onClick={() => onChoose(backup)}
          >
            {verb}
          </Button>
        </li>
      ))}
    </ul>
  );
}
