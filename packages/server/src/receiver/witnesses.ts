import { ATTRIBUTE } from "../../../core/src/index.js";
import { isFlagged, type Span } from "../../../traces/src/index.js";
import { byTime, CallIndex, observeSpan, type ToolCall } from "../../../transcript/src/index.js";

/** A place where a span shows a call. */
export interface Witness {
  readonly key: string;
  readonly span: Span;
  readonly call: ToolCall;
}

/** As a tool's span, in a model's answer, or in the history that a model was sent. */
type Kind = "ran" | "asked" | "repeated";

/** Ties rebuilt calls, which have no ids, back to the spans that show them. */
export class Witnesses {
  /** The first prompt holds earlier turns. */
  readonly opensWithHistory: boolean;
  readonly #indexes: Readonly<Record<Kind, CallIndex<Witness>>> = {
    ran: new CallIndex(),
    asked: new CallIndex(),
    repeated: new CallIndex(),
  };
  readonly #claimed = new Set<Witness>();
  /** The calls that the first prompt already holds, which no later answer can have asked for. */
  #opening: CallIndex<Witness> | undefined;

  constructor(spans: readonly Span[]) {
    const measured = (span: Span): number => Number(isFlagged(span, ATTRIBUTE.measured));
    const inHistory = new Set<string>();
    let opensWithHistory: boolean | undefined;
    // Of two spans of one call, the one that a live gate counted must be claimed.
    for (const span of spans.toSorted((a, b) => measured(b) - measured(a) || byTime(a, b))) {
      const seen = observeSpan(span);
      const add = (kind: Kind, call: ToolCall, at: number): void =>
        this.#indexes[kind].add(call, { key: `span ${span.traceId} ${span.spanId} ${at}`, span, call });
      if (seen?.kind === "tool") add("ran", seen, 0);
      if (seen?.kind !== "model") continue;
      for (const [at, call] of (seen.calls ?? []).entries()) add("asked", call, at);
      const turns = (seen.input ?? []).filter((message) => message.role === "assistant");
      opensWithHistory ??= turns.length > 0;
      for (const call of turns.flatMap(({ calls }) => calls)) {
        const name = `${call.id} ${call.tool}`;
        if (call.id !== undefined && !inHistory.has(name)) add("repeated", call, 0);
        inHistory.add(name);
      }
      if (!opensWithHistory || this.#opening) continue;
      this.#opening = new CallIndex();
      for (const call of turns.flatMap(({ calls }) => calls)) this.#opening.add(call, { key: "", span, call });
    }
    this.opensWithHistory = opensWithHistory ?? false;
  }

  /** The earliest witnesses of each kind that no earlier call took. Calls must come in their conversation's order. */
  claim(call: ToolCall): Partial<Record<Kind, Witness | undefined>> {
    const past = this.#opening && this.#take(this.#opening, call);
    if (past) {
      const before = ({ span }: Witness): boolean => span.start < past.span.start;
      const sameCall = (witness: Witness) => before(witness) || (past.call.id ?? null) === witness.call.id;
      this.#take(this.#indexes.repeated, past.call);
      return { ran: this.#take(this.#indexes.ran, past.call, sameCall), repeated: past };
    }
    const asked = this.#take(this.#indexes.asked, call);
    const ran = this.#take(this.#indexes.ran, { ...call, id: asked?.call.id });
    return { ran, asked, repeated: this.#take(this.#indexes.repeated, { ...call, id: (asked ?? ran)?.call.id }) };
  }

  #take(index: CallIndex<Witness>, call: ToolCall, fits = (_: Witness) => true): Witness | undefined {
    const [witness] = index.find(call, (each) => !this.#claimed.has(each) && fits(each));
    if (witness) this.#claimed.add(witness);
    return witness;
  }
}
