import { readFileSync } from "node:fs";

export interface LoggedCall {
  readonly id: string;
  readonly tool: string;
  readonly args: object;
}

/** A user's message, or a model's answer with the results of its calls. */
export type LoggedTurn =
  | { readonly user: string }
  | {
      readonly text: string;
      readonly calls: readonly LoggedCall[];
      readonly results: { readonly id: string; readonly content: string; readonly failed: boolean }[];
    };

export interface LoggedRun {
  readonly system: string | undefined;
  readonly turns: readonly LoggedTurn[];
}

interface Message {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly content: string | null | readonly { readonly content: string }[];
  readonly tool_calls?: readonly { readonly id?: string | null; readonly function: string; readonly args: object }[];
  readonly error?: string | null;
}

/** Reads a run's file without spangate's own reader, so that a comparison with `replay` shares no reading with it. */
export function readLoggedRun(file: string): LoggedRun {
  const messages: Message[] = JSON.parse(readFileSync(file, "utf8")).messages;
  const turns: LoggedTurn[] = [];
  for (const [index, message] of messages.entries()) {
    const last = turns.at(-1);
    if (message.role === "user") turns.push({ user: textOf(message) });
    else if (message.role === "assistant")
      turns.push({ text: textOf(message), calls: callsOf(message, index), results: [] });
    else if (message.role === "tool" && last && "calls" in last) {
      // AgentDojo logs results in the order of their calls.
      const id = last.calls[last.results.length]?.id ?? "";
      last.results.push({ id, content: message.error || textOf(message), failed: Boolean(message.error) });
    }
  }
  const system = messages.find(({ role }) => role === "system");
  return { system: system && textOf(system), turns };
}

function textOf({ content }: Message): string {
  return typeof content === "string" ? content : (content ?? []).map((block) => block.content).join("\n");
}

/** Some models gave no ids, and each of the three APIs has one for every call. */
function callsOf({ tool_calls: calls }: Message, index: number): LoggedCall[] {
  return (calls ?? []).map(({ id, function: tool, args }, at) => ({ id: id || `call_${index}_${at}`, tool, args }));
}
