import type { Message, TextMessage, ToolCall } from "../messages/message.js";
import { isMarkedAsReturned } from "../messages/program-text.js";
import type { Call, Entry, Turn } from "./entries.js";
import { answerKey } from "./foreign-record.js";
import { messagesOf } from "./histories.js";
import { CallIndex, mergeRequests } from "./same-call.js";
import { descendants, type SpanNode } from "./trace-tree.js";

/** What the model and agent spans of a run say happened, with each message that they repeat taken once. */
export function entriesFromMessages(nodes: readonly SpanNode[]): Entry[] {
  const reader = new MessageReader();
  for (const [position, node] of nodes.entries()) {
    if (node.activity.kind === "model") reader.model(node, position);
    else if (node.activity.kind === "tool") reader.toolRan();
    else if (node.activity.kind === "agent" && !modelShowsInput(node)) reader.history(node, position);
  }
  return reader.entries;
}

/** What a model was sent says more than what its agent was given. */
function modelShowsInput(agent: SpanNode): boolean {
  if (!agent.activity.history) return true;
  const first = descendants([agent], ({ activity }) => activity.kind !== "tool").find(
    ({ activity }) => activity.kind === "model",
  );
  return first?.activity.history !== undefined && !first.activity.historyCut;
}

class MessageReader {
  readonly entries: Entry[] = [];
  readonly #calls = new CallIndex<Call>();
  /** How often each message has been placed, and the trace that last sent it. */
  readonly #placed = new Map<Message, { count: number; traceId: string }>();
  readonly #inputs = { system: 0, user: 0 };
  readonly #answers = new Set<string | undefined>();
  #position = 0;
  /** A tool ran since the last model turn, and no tool message has carried its result. */
  #resultDue = false;

  toolRan(): void {
    this.#resultDue = true;
  }

  model(node: SpanNode, position: number): void {
    const { history, calls, answer } = node.activity;
    this.history(node, position);
    const last = this.entries.at(-1);
    const previous = last?.kind === "turn" && last.calls.length === 0 ? last.span?.activity : undefined;
    // A request that gave nothing and was sent again is one turn.
    if (history && previous?.history === history && !previous.calls && !previous.historyCut) this.entries.pop();
    const turn: Turn = { kind: "turn", position, calls: [], span: node };
    this.entries.push(turn);
    for (const request of calls ?? []) this.#addCall(turn, request);
    this.#answers.add(answer);
    this.#resultDue = false;
  }

  history(node: SpanNode, position: number): void {
    this.#position = position;
    const messages = messagesOf(node.activity.history);
    const claimed = new Set<Call>();
    const counts = new Map<Message, number>();
    const inputs = { system: 0, user: 0 };
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    let open: { id: string | undefined; call: Call }[] = [];
    for (const [index, message] of messages.entries()) {
      if (message.role === "assistant") {
        const calls = this.#callsOf(message.calls, claimed);
        const stillOpen = messages[index - 1]?.role === "assistant" ? open : [];
        open = [...stillOpen, ...calls.map((call, at) => ({ id: message.calls[at]?.id ?? call.request.id, call }))];
        continue;
      }
      if (message.role === "tool") {
        if (index > lastReply) this.#resultDue = false;
        const answered =
          open.find(({ id }) => id !== undefined && id === message.id) ??
          open.find(
            ({ id, call }) =>
              (id === undefined || message.id === undefined) &&
              (message.tool ?? call.request.tool) === call.request.tool,
          );
        open = open.filter((each) => each !== answered);
        if (answered && answered.call.answer?.content === undefined) answered.call.answer = message;
        if (answered) {
          this.#placed.set(message, { count: 1, traceId: node.traceId });
          continue;
        }
      } else if (message.role !== "user" && message.role !== "system") continue;
      else if (
        ++inputs[message.role] <= this.#inputs[message.role] &&
        message.content === undefined &&
        node.activity.kind === "model"
      ) {
        // Another span has shown the message that this one lacks.
        continue;
      }
      counts.set(message, (counts.get(message) ?? 0) + 1);
      if (!this.#isNew(message, counts.get(message) ?? 1, node, index === messages.length - 1)) continue;
      const afterModel = messages[index - 1]?.role === "assistant";
      if (message.role === "tool") this.entries.push({ ...message, kind: "result", position });
      else this.#addInput(message, { afterModel, node, unanswered: open.length > 0 });
    }
  }

  #isNew(message: Message, count: number, { traceId }: SpanNode, isLast: boolean): boolean {
    const placed = this.#placed.get(message);
    const last = this.entries.at(-1);
    // A request that ends with the same words as an earlier one, and has no more history, is still a new message.
    const saidAgain = isLast && message.role === "user" && placed?.traceId !== traceId && last?.kind !== "input";
    this.#placed.set(message, { count: Math.max(count, placed?.count ?? 0), traceId });
    return count > (placed?.count ?? 0) || saidAgain;
  }

  #addInput(
    { role, content, partial }: TextMessage,
    { afterModel, unanswered, node }: { afterModel: boolean; unanswered: boolean; node: SpanNode },
  ): void {
    const position = this.#position;
    const last = this.entries.at(-1);
    const text = String(content ?? partial);
    const waiting =
      last?.kind === "turn" && last.span?.traceId === node.traceId && last.calls.some(({ answer }) => !answer);
    const marked =
      isMarkedAsReturned(text) &&
      (afterModel || last?.kind === "turn" || last?.kind === "result" || text.startsWith("For context:"));
    if (
      role === "user" &&
      (marked || (afterModel && (waiting || (unanswered && last?.kind === "turn" && !last.span))))
    ) {
      this.entries.push({ kind: "result", position, outcome: "ok", content, partial });
      return;
    }
    // The model's reply to the previous message, in a turn that has no span here.
    if (afterModel && last && (last.kind !== "turn" || last.calls.some(({ answer }) => answer))) {
      this.entries.push({ kind: "turn", position, calls: [] });
    }
    if (role !== "user" && role !== "system") return;
    this.#inputs[role]++;
    const before = last?.kind === "turn" && last.span?.traceId === node.traceId ? last.span.activity : undefined;
    // The application wrote it in the middle of its loop, as with a ReAct scratchpad.
    const mayHoldResult = this.#resultDue && before?.history !== undefined && !before.historyCut;
    const relayed = role === "user" && (mayHoldResult || this.#answers.has(answerKey(text)));
    this.entries.push({ kind: "input", position, role: relayed ? "agent" : role, content, partial });
  }

  /** The calls of an earlier message, which are added if no span has shown them. */
  #callsOf(requests: readonly ToolCall[], claimed: Set<Call>): Call[] {
    let turn: Turn | undefined;
    return requests.map((request) => {
      const candidates = this.#calls.find(request, (call) => !claimed.has(call));
      let [call] = candidates;
      if (call) call.request = mergeRequests(call.request, request);
      else {
        const last = this.entries.at(-1);
        const lacksCalls =
          last?.kind === "turn" &&
          (last.calls.length === 0 || last.calls.every((each) => claimed.has(each) && !each.answer));
        turn ??= lacksCalls ? last : { kind: "turn", position: this.#position, calls: [] };
        if (turn !== last) this.entries.push(turn);
        call = this.#addCall(turn, request);
      }
      claimed.add(call);
      return call;
    });
  }

  #addCall(turn: Turn, request: ToolCall): Call {
    const call = { request, position: turn.position, spans: [] };
    turn.calls.push(call);
    this.#calls.add(request, call);
    return call;
  }
}
