import { digest } from "../../../core/src/index.js";
import { type Message, readMessages, type ToolCall } from "../../../transcript/src/index.js";
import { GatedCall } from "../call/gated-call.js";
import { readHistory } from "../history/history.js";
import { Sources } from "../history/sources.js";
import { currentScope, type Request } from "../request/request.js";
import { UNSEEN } from "../request/unseen.js";
import type { ConversationState } from "../state/conversation-state.js";
import { keyOf } from "../state/seen-history.js";
import { closeUnreported, type RequestedCall } from "./check.js";

type NamedCall = ToolCall & { readonly id: string };

/** A list of messages whose answer begins at `start` and has these `calls`. */
interface Answered {
  readonly messages: readonly Message[];
  readonly start: number;
  readonly calls: readonly NamedCall[];
  readonly asked: Asked | undefined;
}

/** One time that a model was asked, with a prompt that the gate has been shown already. */
export interface Asked {
  /** Names the prompt, so a retry has the same key. */
  readonly promptKey: string;
  /** Names this attempt. A retry has a new key, so its calls are judged again even if they repeat the last ones. */
  readonly attemptKey: string;
}

/** @internal Reads a provider's list of messages. If it ends with an answer, judges that answer's calls. */
export function showMessages(request: Request, list: readonly unknown[], system: unknown): RequestedCall[] {
  const scope = currentScope();
  // The task that a model wrote for another agent would pass for the user's message.
  if (scope?.request === request && scope.call?.finished === false)
    throw new Error("messages was called inside a tool. Give the agent there its own conversation, with subAgent.");
  const calls = showReadMessages(request, read(list, system));
  return request.use((state) =>
    calls.flatMap(({ id, tool, arguments: args = null }) => {
      const call = GatedCall.find(state, request, { id, tool });
      return call?.isUnchecked ? { id, tool, arguments: structuredClone(args) } : [];
    }),
  );
}

/** @internal Returns the calls of the answer that the list ends with. With `asked`, the list leaves out the prompt. */
export function showReadMessages(request: Request, messages: readonly Message[], asked?: Asked): readonly NamedCall[] {
  const start = startOfAnswer(messages);
  if (start < 0) {
    readHistory(request, messages);
    return [];
  }
  const answer = messages.slice(start).filter((message) => message.role === "assistant");
  const calls = namedCalls(answer.flatMap((message) => message.calls));
  request.use((state) => {
    const turnKey = recordAnswer(request, state, { messages, start, calls, asked });
    for (const { text } of answer) if (text && state.noteOnce(`${turnKey}\n${text}`)) state.modelSaid(text);
  });
  return calls;
}

/**
 * A host may show one answer many times as it streams in, or drop it and ask again. That must not add a model turn,
 * which would lengthen the distance from a source. So a turn's key is its prompt, and then the calls on record so far.
 */
function recordAnswer(request: Request, state: ConversationState, answered: Answered): string {
  const { messages, start, calls, asked } = answered;
  const prompt = messages.slice(0, start);
  const unshown = prompt.filter(({ role }) => role !== "system");
  const promptKey = asked && unshown.length === 0 ? asked.promptKey : digest(unshown, 32);
  const keys = [promptKey + (asked?.attemptKey ?? "")];
  for (const { providerResult, ...call } of calls)
    keys.push(promptKey + digest([keys.at(-1), call, providerResult?.outcome, providerResult?.mark], 32));
  const onRecord = keys.indexOf(state.seen.turnKey ?? "");
  let sameTurn = onRecord >= 0;
  if (!sameTurn) {
    const isRetry = state.seen.turnKey?.startsWith(promptKey) === true;
    if (prompt.length > 0) readHistory(request, prompt);
    // Between a call and its result, an agent may ask a model something else, such as a sub-agent's task or a title.
    if (!asked) closeUnreported(request);
    else if (!isRetry) state.showHiddenSources();
    sameTurn = isRetry && !state.engine.log.needsTurn();
    if (isRetry) for (const call of state.seen.waitingCalls()) call.refuse();
  }
  state.seen.turnKey = keys.at(-1);

  // An answer's order doesn't always show what the model had read when it wrote a call, so its sources come first.
  const added = calls.slice(Math.max(onRecord, 0));
  const isSource = ({ tool, providerResult: result }: NamedCall): boolean =>
    !!result && (state.settings.policy.tool(tool).output !== "trusted" || result.outcome === "error" || !!result.mark);
  const lastSource = added.findLastIndex(isSource);
  const early = new Set(added.filter((call, index) => call.providerResult && index <= lastSource));
  for (const call of early) if (call.providerResult) request.ranByProvider(asJudged(call), call.providerResult);
  new Sources(request).record(messages);
  if (!sameTurn || early.size > 0) state.modelTurn(request, {});
  let afterResult = false;
  for (const call of added.filter((each) => !early.has(each))) {
    if (call.providerResult) request.ranByProvider(asJudged(call), call.providerResult);
    else request.judge({ ...asJudged(call), sameTurn: !afterResult });
    afterResult = call.providerResult !== undefined;
  }
  return promptKey;
}

/** Of arguments that were cut off, as by a limit on tokens, the values that are left count, and the rest is unknown. */
export function asJudged({ id, tool, arguments: args = null, partialArguments }: NamedCall): RequestedCall {
  return { id, tool, arguments: partialArguments === undefined ? args : [partialArguments, UNSEEN] };
}

function namedCalls(calls: readonly ToolCall[]): NamedCall[] {
  const named = calls.map((call) => ({ ...call, id: call.id ?? "" }));
  const counts = new Map<string, number>();
  for (const call of named) if (!call.providerResult) counts.set(keyOf(call), (counts.get(keyOf(call)) ?? 0) + 1);
  const repeated = named.find((call) => (counts.get(keyOf(call)) ?? 0) > 1);
  if (!repeated) return named;
  throw new TypeError(
    `The answer has two calls of ${repeated.tool} with the id "${repeated.id}". Give each call an id of its own.`,
  );
}

/** One answer can be many items, among them parts that the gate doesn't know, and a compaction after a call. */
function startOfAnswer(messages: readonly Message[]): number {
  const end = messages.findLastIndex(({ role }, index) => {
    const before = messages[index - 1];
    if (role === "summary") return before?.role !== "assistant" || before.calls.length === 0;
    return role !== "assistant" && role !== "attachment";
  });
  return messages.findIndex(({ role }, index) => index > end && role === "assistant");
}

function read(list: readonly unknown[], system: unknown): Message[] {
  if (!Array.isArray(list) || readMessages(list).every(({ role }) => role === "attachment")) {
    throw new TypeError(
      "messages takes a list with at least one message of OpenAI's Chat Completions or Responses API, or of " +
        `Anthropic's Messages API, such as [{ role: "user", content: "Hello" }].`,
    );
  }
  return readLiveMessages(list, system);
}

/** A tool can return the words of a refusal, so only the gate's own verdict shows that a call didn't run. */
export function readLiveMessages(list: readonly unknown[], system?: unknown): Message[] {
  return readMessages(list, system).map((message) =>
    message.role === "tool" && message.outcome === "stopped" ? { ...message, outcome: "error" } : message,
  );
}
