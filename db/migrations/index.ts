import { firstSchema } from './001-first-schema.ts';
import { judgesSchema } from './001-judges.ts';
import { librarySchema } from './001-library.ts';

/** A file's format version is how many of these it has had. Never edit a released one. */
export const MIGRATIONS: readonly string[] = [firstSchema + judgesSchema + librarySchema];
