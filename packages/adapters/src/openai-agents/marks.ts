import type { AgentInputItem, protocol } from "@openai/agents";
import { markIn, metadataOf } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";
import { inputMessageOf } from "./items.js";

// What a stored history must remember that its text doesn't show. Histories, sessions and serialised states keep any
// `providerData`, but the SDK copies an item's own into its request, where an unknown field is an error. Marks go in
// the two places that it leaves out: the `providerData` of a result's output, and the reserved key `role` of a
// message's. Users store these shapes, so they can't change.

interface ResultNote {
  readonly mark?: ResultMark | undefined;
  /** Whether the tool ran. It is noted when it didn't, and when its result reads as if it hadn't. */
  readonly ran?: boolean | undefined;
}

export function noteOnResult(item: protocol.FunctionCallResultItem, { mark, ran }: ResultNote): void {
  if (mark === undefined && ran === undefined) return;
  addMetadata(item, { spangate: { ...(mark && metadataOf(mark).spangate), ...(ran !== undefined && { ran }) } });
}

export function noteOf(item: protocol.FunctionCallResultItem): ResultNote {
  const metadata = metadataIn(item);
  const ran: unknown = Object(metadata.spangate).ran;
  // A tool could forge `ran: false` on a list of parts, whose metadata it writes itself. Only the SDK makes an output
  // of a single part.
  const believed = ran === true || (ran === false && !Array.isArray(item.output));
  return { mark: markIn(metadata), ran: believed ? ran : undefined };
}

/** A filter's message is `hearsay`, or a `source` if it took the place of turns. */
export function markMessage(item: AgentInputItem, mark: ResultMark): AgentInputItem {
  return Object.assign(item, { providerData: { ...item.providerData, role: metadataOf(mark) } });
}

export function markOfMessage({ providerData }: AgentInputItem): ResultMark | undefined {
  return markIn(providerData?.role);
}

/**
 * A sub-agent's input, as a session is to store it. A model wrote it, and the parent may share that session, where it
 * would look like the user's message.
 */
export function markedAsPrompt(input: string | AgentInputItem[]): AgentInputItem[] {
  const role = () => ({ spangate: { ...metadataOf("hearsay").spangate, prompt: true } });
  const items: AgentInputItem[] =
    typeof input === "string" ? [{ type: "message", role: "user", content: input }] : input;
  return items.map((item) =>
    inputMessageOf(item) && !markOfMessage(item)
      ? { ...item, providerData: { ...item.providerData, role: role() } }
      : item,
  );
}

export function isMarkedAsPrompt(item: AgentInputItem): boolean {
  return Object(metadataIn(item).spangate).prompt === true;
}

/** Notes that a handoff's filter removed items near this one. See `HandoffFilters`. */
export function markRemoval(item: AgentInputItem, id: string): AgentInputItem {
  return addMetadata(item, { spangateGap: id });
}

export function removalOf(item: AgentInputItem): string | undefined {
  const id = metadataIn(item).spangateGap;
  return typeof id === "string" ? id : undefined;
}

function metadataIn(item: AgentInputItem): Record<string, unknown> {
  const isResult = item.type === "function_call_result";
  return Object(isResult ? Object([item.output].flat()[0]).providerData : item.providerData?.role);
}

/** Only a function's result and a message have a place for it. */
function addMetadata(item: AgentInputItem, fields: object): AgentInputItem {
  const [part] = item.type === "function_call_result" ? [item.output].flat() : [];
  if (typeof part === "object") part.providerData = { ...part.providerData, ...fields };
  else if ("role" in item) item.providerData = { ...item.providerData, role: { ...metadataIn(item), ...fields } };
  return item;
}
