import * as z from "zod";
import type { CallChecks } from "../checks/call-checks.js";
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

/** Undefined if the item was cut off or altered, which leaves its guard unjudged. */
export function decodeFinding(item: string): GuardFinding | undefined {
  const { data } = encoded.safeParse(decodeJson(item));
  if (!data) return undefined;
  const { values, allow, ...rest } = data;
  return { ...rest, present: values !== undefined, values: values ?? [], allowDigest: allow };
}

const seq = z.int().nonnegative().optional();
const text = z.string().optional();

const checksSchema = z.object({
  basis: z.string(),
  case: seq,
  limit: z
    .object({
      key: z.enum(["deny", "min", "max", "maxCalls"]),
      path: text,
      lacks: z.enum(["number", "bound", "history"]).optional(),
    })
    .optional(),
  leak: z.object({ how: z.enum(["read", "quoted", "file", "lost"]), from: text, source: seq, path: text }).optional(),
  act: z.object({ kind: z.string(), source: seq }).optional(),
}) satisfies z.ZodType<CallChecks>;

/** Reads `spangate.checks`. Undefined if it was cut off or altered, which leaves the call unjudged. */
export function decodeChecks(json: string): CallChecks | undefined {
  return checksSchema.safeParse(decodeJson(json)).data;
}
