import type { AgentInputItem, protocol } from "@openai/agents";
import { markIn, metadataOf } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";

// What a stored history must remember that its text doesn't show. Histories, sessions and serialised states keep any
// `providerData`, but the SDK copies an item's own into its request, where an unknown field is an error. Marks go in
// the two places that it leaves out: the `providerData` of a result's output, and the reserved key `role` of a
// message's. Users store these shapes, so they can't change.

export interface ResultNote {
  readonly mark?: ResultMark | undefined;
  /** Whether the tool ran. It is noted when it didn't, and when its result reads as if it hadn't. */
  readonly ran?: boolean | undefined;
}

export function noteOnResult(item: protocol.FunctionCallResultItem, { mark, ran }: ResultNote): void {
  const [part] = [item.output].flat();
  if (typeof part !== "object" || (mark === undefined && ran === undefined)) return;
  const spangate = { ...(mark && metadataOf(mark).spangate), ...(ran !== undefined && { ran }) };
  part.providerData = { ...part.providerData, spangate };
}

export function noteOf({ output }: protocol.FunctionCallResultItem): ResultNote {
  const metadata: unknown = Object([output].flat()[0]).providerData;
  const ran: unknown = Object(Object(metadata).spangate).ran;
  // A tool can write the parts of a list, metadata included, but only the SDK makes a single part.
  return { mark: markIn(metadata), ran: ran === true || (ran === false && !Array.isArray(output)) ? ran : undefined };
}

/** A filter's message is `hearsay`, or a `source` if it took the place of turns. */
export function messageMetadata({ providerData }: AgentInputItem, mark: ResultMark): Record<string, unknown> {
  return { ...providerData, role: metadataOf(mark) };
}

/**
 * A sub-agent's prompt, as a session is to store it. A model wrote it, and the parent may share that session, where it
 * would look like the user's message.
 */
export function markedAsPrompt(item: AgentInputItem): AgentInputItem {
  const role = { spangate: { ...metadataOf("hearsay").spangate, prompt: true } };
  return { ...item, providerData: { ...item.providerData, role } };
}

export function isMarkedAsPrompt({ providerData }: AgentInputItem): boolean {
  return providerData?.role?.spangate?.prompt === true;
}

export function markOfMessage({ providerData }: AgentInputItem): ResultMark | undefined {
  return markIn(providerData?.role);
}

/** Notes on a message or a function's result that items near it were removed. No other item has a place for that. */
export function markGap(item: AgentInputItem, id: string): AgentInputItem {
  const [part] = item.type === "function_call_result" ? [item.output].flat() : [];
  if (typeof part === "object") part.providerData = { ...part.providerData, spangateGap: id };
  else if ("role" in item)
    item.providerData = { ...item.providerData, role: { ...Object(item.providerData?.role), spangateGap: id } };
  return item;
}

export function gapOf(item: AgentInputItem): string | undefined {
  const metadata: unknown =
    item.type === "function_call_result" ? Object([item.output].flat()[0]).providerData : item.providerData?.role;
  const id: unknown = Object(metadata).spangateGap;
  return typeof id === "string" ? id : undefined;
}
