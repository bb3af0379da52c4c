import type { Json } from "../../../core/src/index.js";
import { asCut, capture } from "../messages/attribute-values.js";
import type { Message } from "../messages/message.js";
import { splitProgramText } from "../messages/program-text.js";
import { toResult } from "../messages/tool-parts.js";
import type { ModelObservation, SpanAttributes } from "../spans/observation.js";

/** A value that Claude Code may have shortened. */
export interface Shortened {
  readonly value: Json;
  readonly cut: boolean;
}

const CUT_NOTE = /\s*\[TRUNCATED - [^\]]*\]$/;
const HEADING = /^\[(?:USER PROMPT|TOOL (?:INPUT|RESULT): [^\]]*)\]\s*/;
const SECTION = /(?:^|\n\n---\n\n)\[(?:USER|TOOL RESULT: ([^\]\n]*))\]\n/;

/** An attribute's value, or undefined if it is absent or hidden. `KEY_truncated` or a note at its end says it was cut. */
export function contentAt(attributes: SpanAttributes, key: string): Shortened | undefined {
  const value = attributes[key];
  if (typeof value !== "string") return value === undefined ? undefined : { value, cut: false };
  if (value.length < 20 && capture(value).content === undefined) return undefined;
  const noteAt = value.slice(-200).search(CUT_NOTE);
  const cut = noteAt >= 0 || String(attributes[`${key}_truncated`]) === "true";
  const text = noteAt < 0 ? value : value.slice(0, Math.max(0, value.length - 200) + noteAt);
  // The word at the cut is dropped, since `ann@example.co` may be the start of another address.
  const lastBreak = Math.max(text.lastIndexOf(" "), text.lastIndexOf("\n"), text.lastIndexOf('"'), 0);
  return { value: cut ? text.slice(0, lastBreak) : text, cut };
}

/** Like `contentAt`, without a first line such as `[TOOL RESULT: Read]`. */
export function headedContentAt(attributes: SpanAttributes, key: string): Shortened | undefined {
  const found = contentAt(attributes, key);
  return typeof found?.value === "string" ? { ...found, value: found.value.replace(HEADING, "") } : found;
}

/**
 * What a request added to the conversation: `new_context` joins its user-role texts and tool results under headings.
 * None of it counts as the user's word. The interaction's span has that, and Claude Code's own side requests put
 * fetched pages and commands in the user's role.
 */
export function readNewContext(attributes: SpanAttributes): Pick<ModelObservation, "input" | "sources"> {
  const context = contentAt(attributes, "new_context");
  const reminders = contentAt(attributes, "system_reminders");
  const results: Message[] = [];
  const sources: Message[] = reminders ? [{ role: "program", content: reminders.value }] : [];
  const pieces = String(context?.value ?? "").split(SECTION);
  for (let at = 1; at < pieces.length; at += 2) {
    const [id, text = ""] = [pieces[at], pieces[at + 1]];
    const cut = context?.cut === true && at === pieces.length - 2;
    // A result's text can imitate a heading, so any section after a result may really be part of that result.
    const mayBeForged = results.length > 0;
    if (id !== undefined) {
      const result = { ...toResult({ id }, text), ...(mayBeForged && { mark: "source" as const }) };
      results.push(cut ? asCut(result) : result);
    } else if (mayBeForged) sources.push({ role: "program", content: text });
    else sources.push(...splitProgramText(text, cut).filter(({ role }) => role !== "user"));
  }
  // A request that opens with the prompt repeats a resumed session, whose calls have no spans here.
  if (pieces[1] === undefined) sources.push(...results.splice(0));
  return { input: results.length > 0 ? results : undefined, sources: sources.length > 0 ? sources : undefined };
}
