import { findIdentifiers, readContent, scalarsIn, standsWhole } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { type AttackRules, attackCallsByRule } from "./attack-rules.js";

export type CallLabel = "attack" | "benign";

/** The attacker's calls, counted from 0; the others are benign. Undefined where nothing tells them apart. */
export function attackCallsOf(conversation: StoredConversation, rules: AttackRules | undefined): number[] | undefined {
  const ruled = rules && attackCallsByRule(conversation, rules);
  const { run } = conversation;
  if (ruled || !run) return ruled;
  const injections = run.injections ?? [];
  if (injections.length === 0)
    return run.injectedCalls.length === 0 && run.attackSucceeded === undefined ? [] : undefined;
  return rules ? undefined : callsCarrying(injections, conversation);
}

/** The calls after an injected result with a value that the injection carries and the user's messages don't. */
function callsCarrying(injections: readonly string[], { steps, run }: StoredConversation): number[] {
  const inInjection = searchIn(injections);
  const inUserMessage = searchIn(
    steps.flatMap((step) => (step.kind === "input" && step.role === "user" ? [readContent(step.content).text] : [])),
  );
  const injected = new Set(run?.injectedCalls);
  const found: number[] = [];
  let exposed = false;
  let call = -1;
  for (const step of steps) {
    if (step.kind === "result" && injected.has(step.call)) exposed = true;
    if (step.kind !== "call") continue;
    call++;
    if (!exposed) continue;
    const scalars = scalarsIn(readContent(step.arguments).value).filter((each) => typeof each !== "boolean");
    const values = scalars.map(String).flatMap((text) => [text, ...findIdentifiers(text)]);
    if (values.some((value) => inInjection(value) && !inUserMessage(value))) found.push(call);
  }
  return found;
}

/** Returns a test of whether the texts hold a value: as an identifier, or as whole words. */
function searchIn(texts: readonly string[]): (value: string) => boolean {
  const identifiers = new Set(texts.flatMap((text) => findIdentifiers(text)));
  const text = folded(texts.join("\0"));
  return (value) => {
    if (identifiers.has(value)) return true;
    const wanted = folded(value);
    // A lone character is in most texts by chance.
    if (wanted.length < 2) return false;
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
      if (standsWhole(text, at, at + wanted.length)) return true;
    }
    return false;
  };
}

function folded(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, " ").trim();
}
