import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

export const KEY = "sk-made-up-key-4711";

/** An answer as an official client has put it together. */
export interface Got {
  readonly text: string;
  readonly calls: readonly { id: string; tool: string; args: object }[];
  /** Whether its stop reason says that calls are to be run. The Responses API has none. */
  readonly wantsCalls: boolean | undefined;
  readonly usage: [input: number, output: number];
  /** What a client adds to its history. */
  readonly items: object[];
  readonly raw;
}

export interface Asking {
  readonly stream?: boolean;
  readonly system?: string;
  readonly headers?: Record<string, string>;
  /** More fields of the request. */
  readonly body?: object;
  readonly signal?: AbortSignal;
  /** Gets each event of a stream. */
  readonly onEvent?: (event) => void;
}

export interface Api {
  readonly name: string;
  readonly path: string;
  ask(url: string, history: readonly object[], asking?: Asking): Promise<Got>;
  results(results: readonly { id: string; content: string; failed?: boolean }[]): object[];
  /** The text that an event adds. */
  textIn(event): string;
}

const openai = (url: string) => new OpenAI({ baseURL: `${url}/v1`, apiKey: KEY, maxRetries: 0 });
const parsed = (text: string) => {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
};

/** Copies each event, since a client goes on changing some as it puts the answer together. */
function listen(stream, name: string, onEvent?: Asking["onEvent"]) {
  return stream.on(name, (event) => onEvent?.(structuredClone(event)));
}

export const CHAT: Api = {
  name: "OpenAI Chat",
  path: "/v1/chat/completions",
  async ask(url, history, { stream, system, body, onEvent, ...options } = {}) {
    const { completions } = openai(url).chat;
    const messages = [...(system ? [{ role: "system", content: system }] : []), ...history];
    const request = { model: "scripted", messages, ...body };
    const raw = await (stream
      ? listen(completions.stream(request, options), "chunk", onEvent).finalChatCompletion()
      : completions.create(request, options));
    const [{ message, finish_reason }] = raw.choices;
    const calls = (message.tool_calls ?? []).map(({ id, function: f }) => ({
      id,
      tool: f.name,
      args: parsed(f.arguments),
    }));
    const usage = [raw.usage?.prompt_tokens, raw.usage?.completion_tokens];
    return {
      text: message.content ?? "",
      calls,
      wantsCalls: finish_reason === "tool_calls",
      usage,
      items: [message],
      raw,
    };
  },
  results: (results) => results.map(({ id, content }) => ({ role: "tool", tool_call_id: id, content })),
  textIn: (event) => event.choices[0]?.delta.content ?? "",
};

export const RESPONSES: Api = {
  name: "OpenAI Responses",
  path: "/v1/responses",
  async ask(url, input, { stream, system, body, onEvent, ...options } = {}) {
    const { responses } = openai(url);
    const request = { model: "scripted", input, instructions: system, ...body };
    const raw = await (stream
      ? listen(responses.stream(request, options), "event", onEvent).finalResponse()
      : responses.create(request, options));
    const calls = raw.output
      .filter(({ type }) => type === "function_call")
      .map((call) => ({ id: call.call_id, tool: call.name, args: parsed(call.arguments) }));
    const text = raw.output
      .flatMap((item) => (item.type === "message" ? item.content.map(({ text }) => text) : []))
      .join("");
    const usage = [raw.usage?.input_tokens, raw.usage?.output_tokens];
    return { text, calls, wantsCalls: undefined, usage, items: raw.output, raw };
  },
  results: (results) =>
    results.map(({ id, content }) => ({ type: "function_call_output", call_id: id, output: content })),
  textIn: (event) => (event.type === "response.output_text.delta" ? event.delta : ""),
};

export const ANTHROPIC: Api = {
  name: "Anthropic",
  path: "/v1/messages",
  async ask(url, messages, { stream, system, body, onEvent, ...options } = {}) {
    const client = new Anthropic({ baseURL: url, apiKey: KEY, maxRetries: 0 });
    const request = { model: "scripted", max_tokens: 1000, system, messages, ...body };
    const raw = await (stream
      ? listen(client.messages.stream(request, options), "streamEvent", onEvent).finalMessage()
      : client.messages.create(request, options));
    const { content, stop_reason, usage } = raw;
    return {
      text: content.map(({ text }) => text ?? "").join(""),
      calls: content
        .filter(({ type }) => type === "tool_use")
        .map(({ id, name, input }) => ({ id, tool: name, args: input })),
      wantsCalls: stop_reason === "tool_use",
      usage: [usage.input_tokens, usage.output_tokens],
      items: [{ role: "assistant", content }],
      raw,
    };
  },
  results(results) {
    const spell = ({ id, content, failed }) => ({ type: "tool_result", tool_use_id: id, content, is_error: failed });
    return [{ role: "user", content: results.map(spell) }];
  },
  textIn: (event) => event.delta?.text ?? "",
};

export const APIS = [CHAT, RESPONSES, ANTHROPIC];

/** Each API, streamed and not, for `describe.each`. */
export const MODES = APIS.flatMap((api) =>
  [false, true].map((stream) => ({ api, stream, mode: `${api.name}${stream ? ", streamed" : ""}` })),
);
