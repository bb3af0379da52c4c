import fc from "fast-check";
import type { PolicyInput } from "../../packages/core/src/index.js";
import { policies, scripts } from "./arbitraries.js";
import type { Script } from "./script.js";
import { scriptsOf, TOPICS, type Topic } from "./topics.js";

export interface Family extends Pick<Topic, "name" | "share" | "rules"> {
  readonly cases: fc.Arbitrary<[PolicyInput, Script]>;
}

/** Every kind of generated conversation, each with the policies that suit it. */
export const FAMILIES: readonly Family[] = [
  { name: "origins and distances", cases: fc.tuple(policies, scripts), share: 1, rules: ["origin", "distance"] },
  ...Object.values(TOPICS).map((topic) => ({ ...topic, cases: fc.tuple(topic.policies, scriptsOf(topic)) })),
];
