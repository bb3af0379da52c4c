import type { Driver, ScriptedCall } from "./driver.js";

interface Result {
  readonly id: string;
  readonly content: string;
  readonly failed: boolean;
}

/** How one API spells a model's answer and the results of its calls. */
interface Spelling {
  answer(calls: readonly ScriptedCall[]): object[];
  results(results: readonly Result[]): object[];
  readonly has: Driver["has"];
}

const DONE = [{ role: "assistant", content: "done" }];

export const SPELLINGS: Record<string, Spelling> = {
  "OpenAI Chat": {
    has: [],
    answer(calls) {
      const spell = ({ id, tool, args }) => ({
        id,
        type: "function",
        function: { name: tool, arguments: JSON.stringify(args) },
      });
      return [{ role: "assistant", content: null, tool_calls: calls.map(spell) }];
    },
    results: (results) => results.map(({ id, content }) => ({ role: "tool", tool_call_id: id, content })),
  },
  "OpenAI Responses": {
    has: ["providerTools"],
    answer: (calls) => [
      { type: "reasoning", id: "rs_1", summary: [] },
      ...calls.map(({ id, tool, args, providerResult }) =>
        providerResult
          ? { type: "web_search_call", id, status: "completed", action: { type: "search", query: "news" } }
          : { type: "function_call", call_id: id, name: tool, arguments: JSON.stringify(args) },
      ),
    ],
    results: (results) =>
      results.map(({ id, content }) => ({ type: "function_call_output", call_id: id, output: content })),
  },
  Anthropic: {
    has: ["providerTools"],
    answer(calls) {
      const spell = ({ id, tool, args, providerResult }: ScriptedCall) => {
        if (!providerResult) return { type: "tool_use", id, name: tool, input: args };
        const content = [
          { type: "web_search_result", title: providerResult, url: "https://news.test", encrypted_content: "" },
        ];
        return [
          { type: "server_tool_use", id, name: tool, input: args },
          { type: "web_search_tool_result", tool_use_id: id, content },
        ];
      };
      return [{ role: "assistant", content: calls.flatMap(spell) }];
    },
    results(results) {
      const spell = ({ id, content, failed }) => ({ type: "tool_result", tool_use_id: id, content, is_error: failed });
      return [{ role: "user", content: results.map(spell) }];
    },
  },
};

/** A plain tool loop on `conversation.messages` and `conversation.check`. It saves its messages turn by turn. */
export function messagesDriver({ answer, results, has }: Spelling): Driver {
  return {
    has,
    keepsNoMarks: true,
    trim(saved, summary) {
      const turns = JSON.parse(saved);
      const kept = turns.slice(turns.findLastIndex((turn) => turn.length > 1));
      return JSON.stringify(summary ? [[{ role: "user", content: summary }], ...kept] : kept);
    },
    async run({ conversation, tools, turns, system, user, saved, signal }) {
      const history: object[][] = [...JSON.parse(saved ?? "[]"), [{ role: "user", content: user }]];
      const perform = async (requested): Promise<Result> => {
        const { id, tool, arguments: args } = requested;
        const call = await conversation.check(requested);
        if (!call.runs) return { id, content: call.messageForModel, failed: true };
        return call
          .run(() => tools.find(({ name }) => name === tool).run(args))
          .then((content) => ({ id, content, failed: false }))
          .catch((error) => ({ id, content: error.message, failed: true }));
      };
      for (const calls of [...turns, []]) {
        signal?.throwIfAborted();
        const turn = calls.length > 0 ? answer(calls) : [...DONE];
        history.push(turn);
        const requested = conversation.messages(history.flat(), { system });
        if (requested.length > 0) turn.push(...results(await Promise.all(requested.map(perform))));
      }
      return { done: true, pending: [], prompt: JSON.stringify(history), saved: JSON.stringify(history) };
    },
  };
}
