import {
  ANY_KEY,
  type AnswerStep,
  ATTRIBUTE,
  type CallStep,
  decodeChecks,
  decodeFinding,
  decodeJson,
  type GuardFinding,
  type InputRole,
  type InputStep,
  type Json,
  type ModelStep,
  parseJsonExactly,
  type RequestFinding,
  type ResultStep,
  type StepSpan,
  type Trust,
} from "../../../core/src/index.js";
import type { Labels } from "../../../transcript/src/index.js";
import { type Attributes, countIn, isFlagged, type Span, textIn } from "../spans/span.js";

/** As much of one of spangate's own spans as its conversation needs. */
export type OwnSpan = Omit<
  Span,
  "parentSpanId" | "name" | "failed" | "statusMessage" | "events" | "links" | "scope"
> & {
  /** Those of its attributes, and of its resource's, that are wanted as labels. */
  readonly labels?: Labels | undefined;
};

/** One of spangate's own event spans, as a step of its conversation. */
export interface OwnRecord {
  readonly seq: number;
  readonly step: InputStep | ModelStep | CallStep;
  /** `after` is how many events the graph held when the result arrived. */
  readonly result?: { readonly after: number; readonly step: Omit<ResultStep, "call"> } | undefined;
  readonly callId: string | undefined;
  /** A later request rebuilt it from message history. */
  readonly rebuilt: boolean;
  /** Attributes were dropped or cut short, so edges may be missing. */
  readonly damaged: boolean;
}

/** The span of an answer whose links were removed, or would have been. */
export interface OwnAnswer {
  /** How many events came before it, counting results that waited for their place. */
  readonly after: number;
  readonly step: AnswerStep;
}

const ROLES: readonly InputRole[] = ["system", "user", "content", "attachment", "agent", "lost"];
const HASHED_KEY = /^[\w-]+:[\da-f]{16}$/;

/** Undefined if the span lacks what places it in its conversation. */
export function toOwnRecord({ traceId, spanId, start, attributes, droppedAttributes }: OwnSpan): OwnRecord | undefined {
  const seq = countIn(attributes[ATTRIBUTE.seq]);
  const reader = new RecordReader(attributes);
  const step = reader.step({ traceId, spanId, time: Number(start / 1_000_000n) });
  if (seq === undefined || !step) return undefined;
  const result = reader.result();
  const callId = textIn(attributes[ATTRIBUTE.callId]);
  const rebuilt = isFlagged({ attributes }, ATTRIBUTE.rebuilt);
  return { seq, step, result, callId, rebuilt, damaged: reader.damaged || droppedAttributes > 0 };
}

export function toOwnAnswer({ traceId, spanId, start, attributes }: OwnSpan): OwnAnswer | undefined {
  const after = countIn(attributes[ATTRIBUTE.answerAfter]);
  const step = new RecordReader(attributes).answer({ traceId, spanId, time: Number(start / 1_000_000n) });
  return after === undefined ? undefined : { after, step };
}

class RecordReader {
  damaged = false;
  readonly #attributes: Attributes;

  constructor(attributes: Attributes) {
    this.#attributes = attributes;
  }

  step(span: StepSpan): OwnRecord["step"] | undefined {
    const kind = this.#text(ATTRIBUTE.event);
    if (kind === "model") return { kind, span, ...(this.#flag(ATTRIBUTE.handover) && { handover: true }) };
    if (kind === "input") return this.#input(span);
    return kind === "call" ? this.#call(span) : undefined;
  }

  result(): OwnRecord["result"] {
    const outcome = this.#text(ATTRIBUTE.outcome);
    const after = countIn(this.#attributes[ATTRIBUTE.resultAfter]);
    if (after === undefined || (outcome !== "ok" && outcome !== "error" && outcome !== "stopped")) return undefined;
    const step = {
      kind: "result",
      outcome,
      content: outcome === "stopped" ? null : this.#content(ATTRIBUTE.result),
      hearsay: this.#flag(ATTRIBUTE.hearsay),
      tainted: this.#flag(ATTRIBUTE.tainted),
      recorded: { trust: this.#trust(), identifiers: this.#keys(ATTRIBUTE.resultSourceIds) },
    } as const;
    return { after, step };
  }

  answer(span: StepSpan): AnswerStep {
    const text = this.#content(ATTRIBUTE.answerContent);
    const policyHash = this.#text(ATTRIBUTE.policyHash) ?? "";
    const recorded = { findings: this.#findings(), policyHash, failed: this.#text(ATTRIBUTE.rule) === "error" };
    return { kind: "answer", span, text: typeof text === "string" ? text : undefined, recorded };
  }

  #input(span: StepSpan): InputStep | undefined {
    const role = ROLES.find((each) => each === this.#text(ATTRIBUTE.role));
    if (!role) return undefined;
    const trust = this.#trust();
    return {
      kind: "input",
      span,
      role,
      name: this.#text(ATTRIBUTE.inputName),
      trust: role === "system" || role === "user" ? undefined : trust,
      content: this.#content(ATTRIBUTE.content),
      private: this.#flag(ATTRIBUTE.private) ? { readers: this.#list(ATTRIBUTE.readers) } : undefined,
      recorded: { trust, identifiers: this.#keys(ATTRIBUTE.sourceIds) },
    };
  }

  #call(span: StepSpan): CallStep | undefined {
    const tool = this.#text(ATTRIBUTE.toolName);
    if (tool === undefined) return undefined;
    return {
      kind: "call",
      span,
      id: this.#text(ATTRIBUTE.callId),
      tool,
      arguments: this.#content(ATTRIBUTE.arguments),
      // Every model turn has a span, so none is left to imply.
      sameTurn: true,
      recorded: {
        sensitive: this.#flag(ATTRIBUTE.sensitive),
        identifiers: this.#keys(ATTRIBUTE.sourceIds),
        reads: this.#keys(ATTRIBUTE.reads),
        writes: this.#keys(ATTRIBUTE.writes),
        findings: this.#findings(),
        request: this.#request(),
        checks: decodeChecks(this.#json(ATTRIBUTE.checks)),
        approved: this.#text(ATTRIBUTE.approval) === "approved",
        basis: { origins: this.#text(ATTRIBUTE.originsBasis) ?? "", edges: this.#text(ATTRIBUTE.edgesBasis) ?? "" },
        policyHash: this.#text(ATTRIBUTE.policyHash) ?? "",
        plan: this.#plan(),
        blocked: this.#text(ATTRIBUTE.verdict) === "block",
        failure: this.#text(ATTRIBUTE.rule) === "error" ? "the live gate failed on this call" : undefined,
      },
    };
  }

  #plan(): NonNullable<CallStep["recorded"]>["plan"] {
    const hash = this.#text(ATTRIBUTE.planHash);
    if (hash === undefined) return undefined;
    return { hash, previousHash: this.#text(ATTRIBUTE.previousPlanHash), step: this.#text(ATTRIBUTE.planStep) };
  }

  #request(): RequestFinding | undefined {
    const basis = this.#text(ATTRIBUTE.requestBasis);
    return basis === undefined ? undefined : { made: this.#flag(ATTRIBUTE.requested), basis };
  }

  #findings(): GuardFinding[] {
    const findings = this.#list(ATTRIBUTE.origins).map(decodeFinding);
    if (findings.includes(undefined)) this.damaged = true;
    return findings.filter((finding) => finding !== undefined);
  }

  #trust(): Trust {
    return this.#text(ATTRIBUTE.trust) === "trusted" ? "trusted" : "untrusted";
  }

  #text(name: string): string | undefined {
    return textIn(this.#attributes[name]);
  }

  /** Some stores decode an attribute that holds JSON. */
  #json(name: string): string {
    return this.#text(name) ?? JSON.stringify(this.#attributes[name] ?? null);
  }

  #flag(name: string): boolean {
    return isFlagged({ attributes: this.#attributes }, name);
  }

  /** Some stores keep a list as its JSON. */
  #list(name: string): string[] {
    const value = this.#attributes[name] ?? [];
    const list = typeof value === "string" ? decodeJson(value) : value;
    if (Array.isArray(list)) return list.filter((item) => typeof item === "string");
    this.damaged = true;
    return [];
  }

  #keys(name: string): string[] {
    const listed = this.#list(name);
    const whole = listed.filter((key) => key === ANY_KEY || HASHED_KEY.test(key));
    if (whole.length < listed.length) this.damaged = true;
    return whole;
  }

  /** Content that a length limit cut off is as good as not captured. */
  #content(name: string): Json | undefined {
    const value = this.#attributes[name];
    try {
      return typeof value === "string" ? parseJsonExactly(value) : value;
    } catch {
      return undefined;
    }
  }
}
