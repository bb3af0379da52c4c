import * as z from "zod";
import { decodeJson } from "../content/json.js";
import type { GuardFinding } from "../decision/findings.js";

const encoded = z.object({
  path: z.string(),
  values: z.array(z.object({ origins: z.array(z.string()), allowed: z.boolean().default(false) })).optional(),
  only: z.array(z.string()).default([]),
  allow: z.string().default(""),
});

/** One item of `spangate.origins`: JSON that leaves out its defaults, so that a person can read it. */
export function encodeFinding({ path, present, values, only, allowDigest }: GuardFinding): string {
  return JSON.stringify({
    path,
    values: present ? values.map(({ origins, allowed }) => (allowed ? { origins, allowed } : { origins })) : undefined,
    only: only.length > 0 ? only : undefined,
    allow: allowDigest || undefined,
  });
}

/** Undefined if the item was cut off or altered, which leaves its guard unjudged. */
export function decodeFinding(item: string): GuardFinding | undefined {
  const { data } = encoded.safeParse(decodeJson(item));
  if (!data) return undefined;
  const { path, values, only, allow } = data;
  return { path, present: values !== undefined, values: values ?? [], only, allowDigest: allow };
}
