import type { Step } from "../../../core/src/index.js";
import { buildFromMessages, type Message, type ToolDefinition } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";

/** A place where a log lacks messages that the model saw. No sensitive call after it is allowed. */
export interface Gap {
  readonly role: "gap";
  readonly reason: string;
}

export type Logged = Message | Gap;

export const UNREADABLE: Gap = { role: "gap", reason: "a part of its log couldn't be read" };
export const EARLIER_TURNS: Gap = { role: "gap", reason: "its log lacks some of the earlier messages" };

interface Details {
  readonly id: string;
  readonly file: string;
  readonly labels: Readonly<Record<string, string | undefined>>;
  readonly definitions?: readonly ToolDefinition[] | undefined;
  readonly sharedCalls?: number;
  /** The folder that a coding agent was started in. */
  readonly workspace?: string | undefined;
}

export function loggedConversation(logged: readonly Logged[], details: Details): StoredConversation {
  const { id, file, labels, definitions = [], sharedCalls = 0, workspace } = details;
  const entries = lacksItsStart(logged) ? [EARLIER_TURNS, ...logged] : logged;
  const gaps = entries.filter((entry) => entry.role === "gap");
  const { steps, incomplete } = buildFromMessages(entries.filter((entry) => entry.role !== "gap"));
  if (gaps[0]) {
    const callsBefore = countCalls(entries.slice(0, entries.indexOf(gaps[0])));
    steps.splice(indexAfterCalls(steps, callsBefore), 0, { kind: "missing" });
  }
  return {
    id,
    file,
    labels: Object.fromEntries(Object.entries(labels).filter((label): label is [string, string] => !!label[1])),
    steps:
      workspace === undefined ? steps : steps.map((step) => (step.kind === "call" ? { ...step, workspace } : step)),
    incomplete: [...new Set([...gaps.map(({ reason }) => reason), ...incomplete])],
    ...(definitions.length > 0 && { definitions }),
    ...(sharedCalls > 0 && { sharedCalls }),
  };
}

export function countCalls(logged: readonly Logged[]): number {
  return logged.reduce((sum, entry) => sum + (entry.role === "assistant" ? entry.calls.length : 0), 0);
}

/** A whole conversation has an input before its first call or result. One that has none was cut. */
function lacksItsStart(logged: readonly Logged[]): boolean {
  const first = logged.find((entry) => entry.role !== "assistant" || entry.calls.length > 0);
  return first?.role === "assistant" || first?.role === "tool";
}

/** Where the first `calls` calls have been made, and the next has not. */
function indexAfterCalls(steps: readonly Step[], calls: number): number {
  let left = calls;
  return calls === 0 ? 0 : steps.findIndex(({ kind }) => kind === "call" && --left === 0) + 1;
}
