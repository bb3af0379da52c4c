import type { Policy } from "../../../../core/src/index.js";

/** The origins that the policy's guards list, with repeats. */
export function acceptedOrigins(policy: Policy): string[] {
  return Object.keys(policy.input.tools ?? {})
    .flatMap((entry) => policy.tool(entry).guards ?? [])
    .flatMap(({ from }) => from);
}
