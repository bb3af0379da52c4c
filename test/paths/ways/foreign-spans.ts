import fc from "fast-check";
import { type Chat, mapCalls, withoutErrors, withoutSystem } from "../chat.js";
import type { Dialect } from "../dialects/dialect.js";
import { DIALECTS } from "../dialects/index.js";
import { type Recording, record, type Shows, type SpanReader } from "../recording.js";
import type { Way } from "../way.js";

type Variant = Omit<Recording, "dialect"> & { readonly dialect: string };

/**
 * With no conversation id, only a repeated call id links two traces. Nothing leads back to a request before the first
 * call, and a message history doesn't show what that request retrieved.
 */
function withoutUnlinkedDocuments(chat: Chat, { keepsTracesApart }: SpanReader): Chat {
  const calling = chat.requests.map(({ turns }) => turns.length > 0);
  const first = keepsTracesApart ? calling.lastIndexOf(true) : calling.indexOf(true);
  return { ...chat, requests: chat.requests.map((each, at) => (at < first ? { ...each, documents: [] } : each)) };
}

/** With no message history, the same words again in one trace may be a program's retry, and are read as a repeat. */
function withoutRepeatedRequests(chat: Chat): Chat {
  const isRepeat = (at: number) => chat.requests.slice(0, at).some(({ user }) => user === chat.requests[at].user);
  const requests = chat.requests.map((each, at) => (isRepeat(at) ? { ...each, user: `${each.user} (${at})` } : each));
  return { ...chat, requests };
}

/** Calls that run together take their places under `maxCalls`, and change files, in the order in which they are seen. */
function finishingInOrder(chat: Chat): Chat {
  const orderMatters = /"(?:maxCalls|shell)"/.test(JSON.stringify(chat.policy));
  return orderMatters ? mapCalls(chat, (call) => ({ ...call, finishesAt: 0 })) : chat;
}

/** The spans of other instrumentation, in one dialect or in any that can show so much. */
export function foreignSpans(reader: SpanReader, shows: Shows, only?: Dialect): Way<Variant> {
  const needsModel = shows === "model and tool spans" || shows === "model spans only";
  const dialects = only ? [only] : DIALECTS.filter(({ model }) => model || !needsModel);
  const recordingOf = (variant: Variant): Recording => ({
    ...variant,
    dialect: dialects.find(({ name }) => name === variant.dialect),
  });
  return {
    name: `${reader.name}, from ${shows}${only ? ` of ${only.name}` : ""}`,
    enforces: false,
    variants: fc
      .record({
        shows: fc.constant(shows),
        dialect: fc.constantFrom(...dialects.map(({ name }) => name)),
        // With neither an id nor a message history, nothing says that two traces are one conversation.
        traces: fc.constantFrom("one", "one a request, with an id", ...(needsModel ? ["one a request"] : [])),
        late: fc.boolean(),
        nested: fc.boolean(),
      })
      .filter((variant) => reader.canJudge?.(recordingOf(variant)) ?? true),
    fit: (chat, variant) => {
      const { marksErrors, omitsSystem } = recordingOf(variant).dialect;
      const ordered = variant.late && reader.judgesAsSpansEnd ? finishingInOrder(chat) : chat;
      const linked = variant.traces === "one a request" ? withoutUnlinkedDocuments(ordered, reader) : ordered;
      const distinct = variant.traces === "one" && !needsModel ? withoutRepeatedRequests(linked) : linked;
      const shown = omitsSystem ? withoutSystem(distinct) : distinct;
      // A trace that is judged by itself shows earlier calls only in its message history, and not by their tool spans.
      const isJudgedAlone = variant.traces === "one a request" && reader.keepsTracesApart;
      return (shows === "model spans only" || isJudgedAlone) && !marksErrors ? withoutErrors(shown) : shown;
    },
    seesTooLittle: (variant) => !needsModel || reader.seesTooLittle?.(recordingOf(variant)) === true,
    judge: (chat, variant) => reader.judge(chat, (provider) => record(provider, chat, recordingOf(variant))),
  };
}
