import { z } from 'zod';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** For values that came out of `JSON.parse`: walking them again would only cost time. */
export const jsonSchema = z.custom<Json>((value) => value !== undefined);

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whatever `JSON.stringify` might not copy as it stands. */
const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

function quoted(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/**
 * JSON with sorted keys and no undefined members, so that equal values give equal text. Every
 * imported trajectory and label passes through it, so it builds no lists on the way.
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
