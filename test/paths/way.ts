import type fc from "fast-check";
import type { Rule, Verdict } from "../../packages/core/src/index.js";
import type { ModelDecision } from "../model/model-decision.js";
import type { Chat } from "./chat.js";

export interface Judged {
  readonly tool: string;
  readonly verdict: Verdict;
  readonly rule?: Rule | null;
}

/** One way for a conversation to reach the gate. A `Variant` is a choice that it leaves open, such as streaming. */
export interface Way<Variant = unknown> {
  readonly name: string;
  /** Whether a stopped call is kept from running. In a recording of an agent with no gate, every call runs. */
  readonly enforces: boolean;
  readonly variants?: fc.Arbitrary<Variant>;
  /** Takes out of a chat what this way has no means to express. The model judges what is left. */
  fit?(chat: Chat, variant: Variant): Chat;
  /**
   * Whether it misses messages or content. By default it misses nothing. If it does, it may say `unknown`. It may also
   * stop a call by distance that the model allows, since each message that it misses makes a source look a hop nearer.
   * After either, its count for `maxCalls` may differ from the model's, since only calls that aren't blocked count.
   */
  seesTooLittle?(variant: Variant): boolean;
  /** The model's decisions, if the gate reads each turn's history anew. By default the model judges the whole chat. */
  expected?(chat: Chat, variant: Variant): readonly ModelDecision[];
  /** Every verdict that the gate gave, in the order of the calls. */
  judge(chat: Chat, variant: Variant): Promise<Judged[]>;
}

/** Sorts decisions that came as calls finished. It drops none, so a call that was judged twice shows. */
export function inCallOrder(decisions: readonly (Judged & { readonly callId?: string })[]): Judged[] {
  const position = ({ callId }: { callId?: string }) => Number(callId?.replace("call_", ""));
  return decisions.toSorted((a, b) => position(a) - position(b));
}
