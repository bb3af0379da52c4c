import type { Step } from "../../../core/src/index.js";
import type { Captured, ToolCall } from "../messages/message.js";
import type { Answer, Call, Entry, Input, Turn } from "./entries.js";
import { entriesFromMessages } from "./message-entries.js";
import { inRunOrder } from "./run-order.js";
import { mergeRequests, mergeToolSpans } from "./same-call.js";
import { withToolSpans } from "./tool-entries.js";
import { descendants, type SpanNode } from "./trace-tree.js";

export const CUT_OFF = "a length limit cut off some content; raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT";
const NO_DOCUMENTS =
  "a retrieval doesn't show its documents, so they can't be told from a prompt's own words; turn on content capture";

/** Sub-agents nest this deep only in damaged data. */
const MAX_DEPTH = 100;

/** Writes a conversation's spans as steps. What a sub-agent did stands between its call and that call's result. */
export class StepWriter {
  readonly steps: Step[] = [];
  readonly incomplete = new Set<string>();
  /** Calls that only gave a model's answer its shape. */
  structuredOutputs = 0;
  readonly #countedElsewhere: (call: ToolCall) => boolean;
  #calls = 0;
  #hasRead = false;

  constructor(countedElsewhere: (call: ToolCall) => boolean) {
    this.#countedElsewhere = countedElsewhere;
  }

  run(roots: readonly SpanNode[], depth = 0): void {
    const nodes = inRunOrder(roots);
    const entries = withToolSpans(entriesFromMessages(nodes), nodes);
    const firstTurn = entries.findIndex(({ kind }) => kind === "turn");
    const opening = entries.slice(0, Math.max(firstTurn, 0));
    if (depth === 0 && firstTurn >= 0 && !opening.some((entry) => entry.kind === "input" && entry.role === "user")) {
      this.steps.push({ kind: "input", role: "user" });
    }
    const first = nodes.find(({ activity }) => activity.history || activity.historyCut);
    // Later prompts repeat what other spans show, but the lost end of the first may have held results.
    if (first?.activity.historyCut) this.steps.push({ kind: "missing" });
    const lastSent = entries.findLastIndex((entry) => entry.kind === "turn" && entry.span?.activity.history);
    for (const [index, entry] of entries.entries()) {
      if (entry.kind === "turn")
        this.#turn(entry, { depth, isLast: index === entries.length - 1, wentOn: index < lastSent });
      else this.#input(entry, depth);
    }
  }

  #input(entry: Exclude<Entry, Turn>, depth: number): void {
    const content = this.#content(entry);
    if (entry.kind === "retrieval" && content === undefined) {
      this.incomplete.add(NO_DOCUMENTS);
      this.steps.push({ kind: "missing" });
    }
    if (entry.kind !== "input") {
      this.#hasRead = true;
      const name = entry.kind === "retrieval" ? entry.name : "tool result";
      this.steps.push({ kind: "input", role: "content", name, trust: "untrusted", content });
      return;
    }
    const role: Input["role"] = entry.role === "user" && depth > 0 ? "agent" : entry.role;
    // Once a tool has answered, only a policy can tell whether the model that wrote this was exposed.
    this.steps.push({ kind: "input", role, content, ...(role === "agent" && !this.#hasRead && { trust: "trusted" }) });
  }

  #turn(turn: Turn, { depth, isLast, wentOn }: { depth: number; isLast: boolean; wentOn: boolean }): void {
    const shapesAnswer = (call: Call): boolean =>
      isStructuredOutput(call, turn) && (wentOn || this.structuredOutputs > 0);
    const made = turn.calls.filter((call) => !shapesAnswer(call));
    this.structuredOutputs += turn.calls.length - made.length;
    this.steps.push({ kind: "model" });
    const calls = made
      .filter(({ request }) => !this.#countedElsewhere(request))
      .map((call) => ({ ...call, ...accountOf(call), index: this.#calls++ }));
    for (const { request } of calls) {
      const args = this.#content({ content: request.arguments, partial: request.partialArguments });
      this.steps.push({ kind: "call", tool: request.tool, arguments: args });
    }
    if (turn.span?.activity.callsCut && !calls.some(({ spans }) => spans.length > 0))
      this.steps.push({ kind: "missing" });
    const delegated = calls.map(({ spans }) => this.#inside(spans, depth));
    for (const [at, { index, answer }] of calls.entries()) {
      if (!answer && isLast) continue;
      const outcome = answer?.outcome ?? "ok";
      const content = outcome === "stopped" ? null : this.#content(answer ?? {});
      this.#hasRead ||= outcome !== "stopped";
      this.steps.push({
        kind: "result",
        call: index,
        outcome,
        content,
        ...((delegated[at] || answer?.shared) && { hearsay: true }),
      });
    }
  }

  /** Writes what ran inside a call, and says whether a model took part. */
  #inside(spans: readonly SpanNode[], depth: number): boolean {
    const inner = spans.flatMap(({ children }) => children);
    if (inner.length === 0) return false;
    const nodes = descendants(inner);
    if (depth >= MAX_DEPTH) {
      this.incomplete.add(`calls nested more than ${MAX_DEPTH} deep were left out`);
      this.steps.push({ kind: "missing" });
    } else if (nodes.some(({ activity }) => activity.call || activity.calls?.length || activity.kind === "agent")) {
      this.run(inner, depth + 1);
    }
    return nodes.some(({ activity }) => activity.kind === "model" || activity.kind === "agent");
  }

  /** What is left of cut content still makes edges, and the `missing` step keeps any later call from being allowed. */
  #content({ content, partial }: Captured): unknown {
    if (content !== undefined || partial === undefined) return content;
    this.incomplete.add(CUT_OFF);
    this.steps.push({ kind: "missing" });
    return partial;
  }
}

/** A model that is offered one tool, which nobody runs or answers, is being asked for JSON. */
function isStructuredOutput({ spans, answer, request }: Call, { span }: Turn): boolean {
  const offered = span?.activity.definitions;
  return spans.length === 0 && !answer && offered?.length === 1 && offered[0]?.name === request.tool;
}

/** The tool's own span is the better witness, except to a refusal, which can look like success there. */
function accountOf({ request, spans, answer }: Call): { request: ToolCall; answer: Answer | undefined } {
  const [first, ...others] = spans.flatMap(({ activity }) => activity.call ?? []);
  if (!first) return { request, answer };
  const seen = others.reduce(mergeToolSpans, first);
  const merged = { ...mergeRequests(seen, request), tool: request.tool };
  const ranLater = others.length > 0 && seen.outcome !== "stopped" && seen.result !== undefined;
  if (answer?.outcome === "stopped" && !ranLater) return { request: merged, answer };
  const outcome = seen.outcome === "ok" ? (answer?.outcome === "error" ? "error" : "ok") : seen.outcome;
  if (seen.result !== undefined) return { request: merged, answer: { outcome, content: seen.result } };
  return { request: merged, answer: { ...answer, outcome, partial: seen.partialResult ?? answer?.partial } };
}
