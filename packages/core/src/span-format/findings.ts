import * as z from "zod";
import { decodeJson } from "../content/json.js";
import type { GuardFinding } from "../decision/findings.js";
import { DISCOUNTS } from "../origins/sighting.js";

const value = z.object({
  origins: z.array(z.string()),
  allowed: z.boolean().default(false),
  source: z.int().nonnegative().optional(),
  discount: z.enum(DISCOUNTS).optional(),
});

const encoded = z.object({
  path: z.string(),
  values: z.array(value).optional(),
  only: z.array(z.string()).default([]),
  allow: z.string().default(""),
  sought: z.array(z.string()).optional(),
  besides: z.string().optional(),
});

/** One item of `spangate.origins`: JSON that leaves out its defaults, so that a person can read it. */
export function encodeFinding({ path, present, values, only, allowDigest, sought, besides }: GuardFinding): string {
  return JSON.stringify({
    path,
    values: present ? values.map((each) => ({ ...each, allowed: each.allowed || undefined })) : undefined,
    only: only.length > 0 ? only : undefined,
    allow: allowDigest || undefined,
    sought,
    besides,
  });
}

/** Undefined if the item was cut off or altered, which leaves its guard unjudged. */
export function decodeFinding(item: string): GuardFinding | undefined {
  const { data } = encoded.safeParse(decodeJson(item));
  if (!data) return undefined;
  const { values, allow, ...rest } = data;
  return { ...rest, present: values !== undefined, values: values ?? [], allowDigest: allow };
}
