import type { GuardFinding } from "../decision/findings.js";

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
