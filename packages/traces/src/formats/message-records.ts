import { isDeepStrictEqual } from "node:util";
import { decodeJson, type Json } from "../../../core/src/index.js";
import { definitionsInRequest } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { isObject, type JsonObject, type LogFile, type LogFormat, type LogReader, objectOf } from "./format.js";
import { EARLIER_TURNS, type Gap, type Logged, loggedConversation } from "./logged-conversation.js";
import {
  CONVERSATION_KEYS,
  isMessage,
  isMessageList,
  KEPT_BY_PROVIDER,
  nameIn,
  readLogged,
} from "./provider-messages.js";

/** Where loggers and the providers' batch files put a request. */
const REQUEST_KEYS = ["request", "body", "params", "kwargs"];
const INPUT_KEYS = ["messages", "input", "traj"];
const ANSWER_KEYS = ["response", "output", "completion", "choices"];
/** How many conversations may run side by side in a log of requests, and still be counted once each. */
const HELD_REQUESTS = 32;
const SEVERAL_LISTS: Gap = {
  role: "gap",
  reason: "its record has several lists of messages, and the model may have seen more than one",
};

/** An object with messages under a key: a row of a data set, or a request body with or without its response. */
export const messageRecords: LogFormat = {
  name: "records with a list of messages",
  matches: (record) =>
    requestIn(record) !== undefined || isMessageList(record.output) || isMessageList(choicesOf(record)),
  open: (file) => new MessageRecords(file),
};

interface Held {
  readonly id: string;
  readonly record: JsonObject;
  readonly entries: readonly Logged[];
}

/** A log of requests repeats the whole history in each, so a request replaces a recent one that it only adds to. */
class MessageRecords implements LogReader {
  readonly #file: LogFile;
  /** Oldest first. */
  readonly #held: Held[] = [];

  constructor(file: LogFile) {
    this.#file = file;
  }

  add(record: JsonObject): StoredConversation[] {
    const isRequest = requestIn(record)?.model !== undefined;
    for (const entries of listsIn(record)) {
      const position = this.#file.nextId();
      const at = isRequest ? this.#held.findLastIndex((held) => addsTo(held, { record, entries })) : -1;
      const [replaced] = at < 0 ? [] : this.#held.splice(at, 1);
      const id = replaced?.id ?? nameIn(record, [...CONVERSATION_KEYS, "id", "custom_id"]) ?? position;
      this.#held.push({ id, record, entries });
    }
    return this.#release(isRequest ? this.#held.length - HELD_REQUESTS : this.#held.length);
  }

  conversations(): StoredConversation[] {
    return this.#release(this.#held.length);
  }

  #release(count: number): StoredConversation[] {
    return this.#held.splice(0, count).map(({ id, record, entries }) => {
      const fields = { ...responseIn(record), ...record, ...requestIn(record) };
      const labels = {
        agent: nameIn(fields, ["agent"]),
        model: nameIn(fields, ["model"]),
        task: nameIn(fields, ["task_id"]),
      };
      const definitions = definitionsInRequest(fields as Json);
      return loggedConversation(entries, { id, file: this.#file.path, labels, definitions });
    });
  }
}

function addsTo(before: Held, after: Omit<Held, "id">): boolean {
  return (
    after.entries.length > before.entries.length &&
    nameIn(before.record, CONVERSATION_KEYS) === nameIn(after.record, CONVERSATION_KEYS) &&
    before.entries.every((entry, at) => isDeepStrictEqual(entry, after.entries[at]))
  );
}

/** The object that holds the input: the record itself, or one under `request`, `request.body` and the like. */
function requestIn(record: JsonObject): JsonObject | undefined {
  const inner = REQUEST_KEYS.map((key) => objectOf(record[key])).flatMap((each) => [each, objectOf(each.body)]);
  return [record, ...inner].find((each) => inputsIn(each).length > 0);
}

/** Each field that holds messages, as the conversations in it. A usual key comes first. */
function inputsIn(request: JsonObject): { key: string; lists: Json[][] }[] {
  const keys = new Set([...INPUT_KEYS, ...Object.keys(request).filter((key) => !ANSWER_KEYS.includes(key))]);
  return [...keys].flatMap((key) => {
    const value = inputAt(request, key);
    const lists = isMessageList(value) ? [value] : Array.isArray(value) ? value.filter(isMessageList) : [];
    return lists.length > 0 ? [{ key, lists }] : [];
  });
}

function inputAt(request: JsonObject, key: string): Json | undefined {
  const value = request[key];
  if (typeof value !== "string") return value;
  // The Responses API takes plain text. It is the user's, however much it looks like a list of messages.
  if (key === "input")
    return "model" in request && !("messages" in request) ? [{ role: "user", content: value }] : undefined;
  // A database exports a JSON column as text.
  return key === "messages" ? decodeJson(value) : undefined;
}

function listsIn(record: JsonObject): Logged[][] {
  const request = requestIn(record);
  const answer = answerIn(record);
  if (!request) return [[EARLIER_TURNS, ...readLogged(answer)]];
  const inputs = inputsIn(request);
  const usual = inputs.find(({ key }) => INPUT_KEYS.includes(key));
  const { previous_response_id, conversation } = { ...responseIn(record), ...request };
  const keptByProvider =
    previous_response_id || (usual?.key === "input" && conversation && !Array.isArray(conversation));
  const gaps = [...(keptByProvider ? [KEPT_BY_PROVIDER] : []), ...(inputs.length > 1 ? [SEVERAL_LISTS] : [])];
  const system = request.system ?? request.instructions ?? request.system_prompt;
  return (usual ? [usual] : inputs)
    .flatMap(({ lists }) => lists)
    .map((list) => [...gaps, ...readLogged([...list, ...answer], system)]);
}

function responseIn(record: JsonObject): JsonObject {
  const response = objectOf(record.response ?? record.completion ?? record.output);
  return isObject(response.body) ? response.body : response;
}

/** The model's answer: Chat Completions' choices, the Responses API's output, or Anthropic's message. */
function answerIn(record: JsonObject): Json[] {
  const response = responseIn(record);
  const candidates = [
    choicesOf(record),
    choicesOf(response),
    response.output,
    ...ANSWER_KEYS.map((key) => record[key]),
  ];
  return candidates.find(isMessageList) ?? (isMessage(response) ? [response as Json] : []);
}

function choicesOf({ choices }: JsonObject): Json[] {
  return Array.isArray(choices) ? choices.map((choice) => objectOf(choice).message ?? null) : [];
}
