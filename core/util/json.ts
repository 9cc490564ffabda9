import { z } from 'zod';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/**
 * Accepts any value, since what `JSON.parse` returns is already JSON and checking it again is slow.
 */
export const jsonSchema = z.custom<Json>((value) => value !== undefined);

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Matches any character that `JSON.stringify` might escape. */
const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

function quoted(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/**
 * JSON with sorted keys and no undefined members, so that equal values give equal text. It runs on
 * every imported trajectory and label, so it avoids building arrays.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  let members = '';
  if (Array.isArray(value)) {
    for (const member of value) members += `${members && ','}${canonicalJson(member)}`;
    return `[${members}]`;
  }
  if (!isJsonObject(value)) return JSON.stringify(value) ?? 'null';
  for (const key of Object.keys(value).sort()) {
    if (value[key] === undefined) continue;
    members += `${members && ','}${quoted(key)}:${canonicalJson(value[key])}`;
  }
  return `{${members}}`;
}
