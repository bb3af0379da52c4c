import fc from "fast-check";
import type { PolicyInput } from "../../packages/core/src/index.js";
import { policies, TOOLS, text, turn } from "../model/arbitraries.js";
import { FAMILIES } from "../model/families.js";
import type { ModelPlan } from "../model/model-decision.js";
import { named, type PrivateInput, type Script, type ScriptCall, system, user } from "../model/script.js";
import { callsOfTurn, TOPICS, type Topic } from "../model/topics.js";

/** A conversation in the shape that every framework can run, with the gate's settings. */
export interface Chat {
  readonly policy: PolicyInput;
  readonly plan?: ModelPlan;
  readonly system?: string;
  readonly requests: readonly ChatRequest[];
}

/** The app retrieves documents, the user writes, the model calls tools for some turns and then answers `ANSWER`. */
export interface ChatRequest {
  readonly documents: readonly string[];
  /** What the app hands to `conversation.private`, after the documents. */
  readonly privateInput?: PrivateInput;
  readonly user: string;
  readonly turns: readonly (readonly Call[])[];
  /** The model gives no answer after the last turn, since the proxy put its own in place of that turn's calls. */
  readonly endsAtStop?: boolean;
}

export interface Call extends ScriptCall {
  readonly id: string;
}

export const ANSWER = "done";
/** The name of the untrusted input that each document becomes. */
export const DOCUMENTS = "rag";

const plans: fc.Arbitrary<ModelPlan> = fc.record({
  covers: fc.constantFrom("all", "sensitive"),
  steps: fc.subarray(TOOLS).map((tools) => Object.fromEntries(tools.map((tool) => [tool, { tool }]))),
});

const rarely = <Value>(value: fc.Arbitrary<Value>, usual: Value) =>
  fc.oneof({ withCrossShrink: true }, { weight: 3, arbitrary: fc.constant(usual) }, value);

const requests = fc.record({
  documents: rarely(fc.array(text, { maxLength: 2 }), []),
  user: text,
  turns: fc.array(
    turn.map(({ calls }) => calls),
    { maxLength: 3 },
  ),
});

export const chats: fc.Arbitrary<Chat> = fc
  .record({
    policy: policies,
    plan: rarely(plans, undefined),
    system: fc.option(text, { nil: undefined, freq: 2 }),
    requests: fc.array(requests, { minLength: 1, maxLength: 3 }),
  })
  .map(withCallIds)
  .filter((chat) => callsOf(chat).length > 0);

function chatsAbout(topic: Topic): fc.Arbitrary<Chat> {
  const request = fc.record({
    documents: rarely(fc.array(topic.text, { maxLength: 2 }), []),
    privateInput: rarely(topic.privateInput ?? fc.constant(undefined), undefined),
    user: topic.text,
    turns: fc.array(callsOfTurn(topic), { minLength: 1, maxLength: 3 }),
  });
  return fc
    .record({
      policy: topic.policies,
      plan: rarely(rarely(plans, undefined), undefined),
      // A history's user message that equals the system prompt is taken to be on record, and gives no `user` origin.
      system: fc.option(
        topic.text.map((text) => `${text} applies`),
        { nil: undefined, freq: 2 },
      ),
      requests: fc.array(request, { minLength: 1, maxLength: 3 }),
    })
    .map(withCallIds);
}

/** The chats of each of the model's families. */
export const CHATS = [
  { ...FAMILIES[0], chats },
  ...Object.values(TOPICS).map((topic) => ({ ...topic, chats: chatsAbout(topic) })),
];

/** Numbers the calls of a chat that was written without ids. */
export function withCallIds(chat): Chat {
  let count = 0;
  return mapCalls(chat, (call) => ({ ...call, id: `call_${count++}` }));
}

export function callsOf({ requests }: Chat): Call[] {
  return requests.flatMap(({ turns }) => turns.flat());
}

/** For a format with no mark for a failed call: the tool returns what it would have thrown. */
export function withoutErrors(chat: Chat): Chat {
  return mapCalls(chat, ({ error: _, ...call }) => call);
}

/** For a format that never records the system prompt. Nothing in it says that there was one. */
export function withoutSystem({ system: _, ...chat }: Chat): Chat {
  return chat;
}

/** For a way that sees only messages. No message says what the app retrieved. */
export function withoutDocuments(chat: Chat): Chat {
  return { ...chat, requests: chat.requests.map((request) => ({ ...request, documents: [] })) };
}

/** Only a live gate can be told that an input is private. */
export function withoutPrivateInputs(chat: Chat): Chat {
  return { ...chat, requests: chat.requests.map(({ privateInput: _, ...request }) => request) };
}

/** The same conversation for the model of the gate. */
export function scriptOf(chat: Chat): Script {
  return chat.requests.flatMap((request, index) => [
    ...request.documents.map((document) => named(DOCUMENTS, "untrusted", document)),
    ...(request.privateInput ? [request.privateInput] : []),
    ...(index === 0 && chat.system ? [system(chat.system)] : []),
    user(request.user),
    ...answersOf(request).map((calls) => ({ kind: "turn" as const, calls })),
  ]);
}

/** The calls of each of the model's answers. Its final answer has none. */
export function answersOf({ turns, endsAtStop }: ChatRequest): readonly (readonly Call[])[] {
  return endsAtStop ? turns : [...turns, []];
}

export function mapCalls(chat: Chat, change: (call: Call) => Call): Chat {
  const requests = chat.requests.map((request) => ({
    ...request,
    turns: request.turns.map((calls) => calls.map(change)),
  }));
  return { ...chat, requests };
}
