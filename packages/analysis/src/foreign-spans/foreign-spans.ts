import { ATTRIBUTE, type RequestedCall } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { textIn } from "../own-spans/own-record.js";
import type { Span } from "../spans/span.js";
import { append } from "./append.js";
import { type Activity, activityOf, type ForeignRecord, placeOf } from "./foreign-record.js";
import { Histories } from "./histories.js";
import { joinTraces, type Part } from "./join-traces.js";
import { LeftOut } from "./left-out.js";
import { mayBeSameCall } from "./same-call.js";
import { tidy } from "./tidy-tree.js";
import { toConversation } from "./to-conversation.js";
import { descendants, type Tree, treesOf } from "./trace-tree.js";

export interface Rebuilt {
  readonly conversations: readonly StoredConversation[];
  readonly leftOut: LeftOut;
}

/** Gathers the spans of other instrumentation into conversations, in any order and with any repeats. */
export class ForeignSpans {
  readonly #conversationKeys: readonly string[];
  readonly #traces = new Map<string, Map<string, ForeignRecord>>();
  /** For each trace in which spangate recorded a request, the calls that it recorded. */
  readonly #ownCalls = new Map<string, RequestedCall[]>();
  readonly #histories = new Histories();

  constructor(conversationKeys: readonly string[]) {
    this.#conversationKeys = conversationKeys;
  }

  add(span: Span): void {
    const gated = String(span.attributes[ATTRIBUTE.gated]) === "true";
    if (gated && !this.#ownCalls.has(span.traceId)) this.#ownCalls.set(span.traceId, []);
    const records = this.#traces.get(span.traceId) ?? new Map<string, ForeignRecord>();
    this.#traces.set(span.traceId, records);
    const known = records.get(span.spanId);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= span.end) return;
    const activity = gated ? undefined : activityOf(span, this.#histories);
    records.set(span.spanId, { ...placeOf(span, this.#conversationKeys), activity });
  }

  /** Notes one of spangate's own spans, so that what it recorded isn't counted again. */
  addOwn({ traceId, attributes }: Span): void {
    const tool = textIn(attributes[ATTRIBUTE.toolName]);
    if (!this.#ownCalls.has(traceId)) this.#ownCalls.set(traceId, []);
    if (tool !== undefined) append(this.#ownCalls, traceId, { tool, id: textIn(attributes[ATTRIBUTE.callId]) });
  }

  rebuild(): Rebuilt {
    const leftOut = new LeftOut();
    const parts = [...this.#traces].flatMap(([traceId, records]) => {
      const found = partsOf(traceId, records);
      if (found.length === 0 && !this.#ownCalls.has(traceId)) leftOut.add("noActivity", records.size);
      return found;
    });
    const groups = [...joinTraces(parts, () => leftOut.repeatedRecordings++)];
    const scattered = scatteredServices(groups);
    const conversations: StoredConversation[] = [];
    for (const [id, group] of groups) {
      const activities = descendants(group.flatMap(({ roots }) => roots)).map(({ activity }) => activity);
      const recorded = group.some(({ traceId }) => this.#ownCalls.has(traceId));
      const ownCalls = group.flatMap(({ traceId }) => this.#ownCalls.get(traceId) ?? []);
      const { conversation, structuredOutputs } = toConversation(id, group, (call) =>
        ownCalls.some((own) => mayBeSameCall(own, call)),
      );
      const hasCalls = conversation.steps.some(({ kind }) => kind === "call");
      if (recorded && !hasCalls) continue;
      const stray = strayOf(group);
      if (stray && scattered.has(stray.service)) leftOut.add("scattered", 1);
      else if (!hasCalls && !activities.some(({ history, calls }) => history ?? calls)) {
        leftOut.add(activities.some(({ kind }) => kind === "model") ? "noContent" : "noActivity", activities.length);
      } else {
        conversations.push(conversation);
        leftOut.structuredOutputs += structuredOutputs;
      }
    }
    return { conversations, leftOut };
  }
}

export function partsOf(traceId: string, records: ReadonlyMap<string, ForeignRecord>): Part[] {
  const byConversation = new Map<string | undefined, Tree[]>();
  for (const tree of treesOf(traceId, records)) append(byConversation, tree.conversationId, tree);
  return [...byConversation].map(([conversationId, trees]) => ({
    traceId,
    conversationId,
    start: trees[0]?.root.start ?? 0n,
    end: trees[0]?.root.end ?? 0n,
    lone: records.size === 1 && !trees[0]?.orphaned,
    // A whole agent under a caller in another service lacks nothing.
    orphaned: trees.some(({ orphaned, root }) => orphaned && root.activity.kind !== "agent"),
    roots: tidy(trees.map(({ root }) => root)),
  }));
}

/** The one span of a group that nothing ties to any other. */
function strayOf([part, ...others]: readonly Part[]): Activity | undefined {
  return part?.lone && part.conversationId === undefined && others.length === 0 ? part.roots[0]?.activity : undefined;
}

/** The services whose model spans and tool spans both stray: there, a stray is a piece of a conversation, not a short one. */
function scatteredServices(groups: readonly (readonly [string, Part[]])[]): Set<string | undefined> {
  const strays = groups.flatMap(([, group]) => strayOf(group) ?? []);
  const servicesOf = (wanted: string) => strays.filter(({ kind }) => kind === wanted).map(({ service }) => service);
  const withModels = new Set(servicesOf("model"));
  return new Set(servicesOf("tool").filter((service) => withModels.has(service)));
}
