import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Connection } from '../../db/connection.ts';
import { createStudyFile, openStudyFile } from '../../db/open.ts';

/** Something that uses a study in the background, and must stop before the study closes. */
export interface StudyUser {
  release(path: string): Promise<void>;
}

/** Studies open on first use and stay open, one connection each. */
export class OpenStudies {
  private readonly connections = new Map<string, Promise<Connection>>();
  private readonly users: StudyUser[] = [];

  addUser(user: StudyUser): void {
    this.users.push(user);
  }

  get(study: string): Promise<Connection> {
    const path = resolve(study);
    const known = this.connections.get(path);
    if (known) return known;
    const opening = openStudyFile(path);
    this.connections.set(path, opening);
    opening.catch(() => this.connections.delete(path));
    return opening;
  }

  create(study: string, settings?: Parameters<typeof createStudyFile>[1]): Connection {
    const path = resolve(study);
    mkdirSync(dirname(path), { recursive: true });
    const db = createStudyFile(path, settings);
    this.connections.set(path, Promise.resolve(db));
    return db;
  }

  async getOrCreate(study: string): Promise<Connection> {
    return existsSync(study) ? this.get(study) : this.create(study);
  }

  async close(study: string): Promise<void> {
    const path = resolve(study);
    await Promise.all(this.users.map((user) => user.release(path)));
    const opening = this.connections.get(path);
    this.connections.delete(path);
    (await opening?.catch(() => undefined))?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.connections.keys()].map((path) => this.close(path)));
  }
}
