import { Histories, joinTraces } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { isOwnSpan } from "../own-spans/own-spans.js";
import type { Span } from "../spans/span.js";
import { assemble, judgeStray, strayOf } from "./assemble.js";
import { toForeignSpan } from "./foreign-span.js";
import { ForeignTrace, ownCallOf } from "./foreign-trace.js";
import type { Tally } from "./remarks.js";

/** Gathers the spans of other instrumentation into conversations, in memory. The shuffle takes the same steps on disk. */
export class ForeignSpans {
  readonly #conversationKeys: readonly string[];
  readonly #traces = new Map<string, ForeignTrace>();
  readonly #histories = new Histories();

  constructor(conversationKeys: readonly string[]) {
    this.#conversationKeys = conversationKeys;
  }

  /** One of spangate's own spans is only noted, so that what it recorded isn't counted again. */
  add(span: Span): void {
    const trace = this.#traces.get(span.traceId) ?? new ForeignTrace(span.traceId, this.#histories);
    this.#traces.set(span.traceId, trace);
    if (isOwnSpan(span)) trace.addOwn(ownCallOf(span));
    else trace.add(toForeignSpan(span, this.#conversationKeys));
  }

  /** `count` hears of what is left out. */
  conversations(count: (tally: Tally) => void = () => {}): StoredConversation[] {
    const parts = [...this.#traces.values()].flatMap((trace) => trace.split(count));
    const groups = joinTraces(parts, count);
    const strayKinds = new Map<string | undefined, Set<string>>();
    for (const group of groups.values()) {
      const stray = strayOf(group);
      if (stray) strayKinds.set(stray.service, (strayKinds.get(stray.service) ?? new Set<string>()).add(stray.kind));
    }
    const conversations: StoredConversation[] = [];
    for (const [id, group] of groups) {
      const assembled = assemble(id, group);
      if (!assembled) continue;
      const stray = strayOf(group);
      const kinds = stray && strayKinds.get(stray.service);
      const { conversation, tally } = kinds ? judgeStray(assembled, kinds) : assembled;
      if (conversation) conversations.push(conversation);
      count(tally);
    }
    return conversations;
  }
}
