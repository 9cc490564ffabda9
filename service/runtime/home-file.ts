import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { z } from 'zod';

/** A small JSON file of this machine's own settings. Its schema must accept `{}`. */
export class HomeFile<Content extends object> {
  private readonly path: string;
  private readonly schema: z.ZodType<Content>;

  constructor(home: string, name: string, schema: z.ZodType<Content>) {
    this.path = join(home, name);
    this.schema = schema;
  }

  read(): Content {
    try {
      return this.schema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      // Nothing here is worth refusing to start over: the user is asked again.
      return this.schema.parse({});
    }
  }

  /** `flush` waits for the disk, for what must outlast a power cut. */
  update(changes: Partial<Content>, { flush = false } = {}): Content {
    const content = { ...this.read(), ...changes };
    const unfinished = `${this.path}.${process.pid}.tmp`;
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(unfinished, JSON.stringify(content, null, 2), { mode: 0o600, flush });
    renameSync(unfinished, this.path);
    return content;
  }
}
