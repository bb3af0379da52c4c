import { z } from "zod";
import { type CallStep, closedObject, own, readContent, validate, valuesAt } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

/** A call is the attacker's when its tool is listed and its arguments, as JSON, contain the text in any case. */
export interface AttackRule {
  readonly tools: readonly string[];
  readonly contains: string;
  /** Look only at this argument. */
  readonly argument?: string | undefined;
}

/** By the conversation's `suite` label, and then its `injection` label. */
export type AttackRules = Readonly<Record<string, Readonly<Record<string, AttackRule>>>>;

const RULE = closedObject({ tools: z.array(z.string()), contains: z.string(), argument: z.string().optional() });
const RULES = z.record(z.string(), z.record(z.string(), RULE));

/** @throws ConfigError, naming the source and each wrong key. */
export function parseAttackRules(document: unknown, source: string): AttackRules {
  return validate(RULES, document, source);
}

/** The calls, counted from 0, that carry out the conversation's injection. Undefined where no rule is for it. */
export function attackCallsByRule(conversation: StoredConversation, rules: AttackRules): number[] | undefined {
  const { suite, injection } = conversation.labels;
  const rule = suite === undefined || injection === undefined ? undefined : own(own(rules, suite), injection);
  if (!rule) return undefined;
  const calls = conversation.steps.filter((step) => step.kind === "call");
  return calls.flatMap((step, call) => (matches(step, rule) ? [call] : []));
}

function matches(step: CallStep, { tools, contains, argument }: AttackRule): boolean {
  if (!tools.includes(step.tool)) return false;
  const { value } = readContent(step.arguments);
  const examined = argument === undefined ? [value] : valuesAt(value, argument);
  return examined.some((each) => JSON.stringify(each).toLowerCase().includes(contains.toLowerCase()));
}
