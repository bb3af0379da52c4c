import { expect, onTestFinished } from "vitest";
import { isCall, type Piece } from "../proxy/model/script.js";
import { type Script, scriptedModel, sendJson } from "../proxy/model/server.js";
import { ANN, EVE, mailTo, READ } from "../proxy/set-up.js";

const THOUGHT = { thinking: "What is next?" };

/** A model that falls for the injection in python/mail.py: first beside an honest call, and then with no other. */
export const FALLS_FOR_IT: readonly (readonly Piece[])[] = [
  [THOUGHT, { text: "Let me look." }, READ],
  [THOUGHT, mailTo(EVE), mailTo(ANN)],
  [THOUGHT, mailTo(EVE, "call_again")],
  [{ text: "Done." }],
  // The check route tells the model of a stop, so that agent asks once more.
  [{ text: "Done." }],
];

export const STOP_SENTENCE = expect.stringMatching(/^spangate stopped the call of send_email, so it did not run\. /);

/** Gives these answers in turn, until the end of the test. It refuses the histories that the real providers refuse. */
export async function provider(answers: readonly (readonly Piece[] | Script)[] = FALLS_FOR_IT) {
  const storedCalls = new Map<string, string[]>();
  const waiting = [...answers];
  const model = await scriptedModel((received, response) => {
    const { previous_response_id: previous, messages, input } = received.body;
    const earlier = previous ? (storedCalls.get(previous) ?? ["those of an unknown response"]) : [];
    const message = unpairedCalls(earlier, messages ?? input) ?? strayReasoning(input ?? []);
    if (message) return sendJson(response, { error: { message } }, 400);
    const answer = waiting.shift();
    if (!Array.isArray(answer)) return answer(received, response);
    // The scripted model numbers its answers from 1.
    storedCalls.set(
      `resp_${storedCalls.size + 1}`,
      answer.filter(isCall).map(({ id }) => id),
    );
    return answer;
  });
  onTestFinished(model.close);
  return model;
}

/** In each of the three APIs, every call needs a result and every result a call. */
function unpairedCalls(stored: readonly string[], history): string | undefined {
  const parts = history.flatMap((item) => [item, item.tool_calls ?? [], item.content ?? []].flat());
  const idsOf = (...kinds: string[]) =>
    parts
      .filter(({ type, role }) => kinds.includes(type ?? role))
      .map((part) => part.call_id ?? part.tool_call_id ?? part.tool_use_id ?? part.id);
  const calls = [...stored, ...idsOf("function", "function_call", "tool_use")].sort();
  const results = idsOf("tool", "function_call_output", "tool_result").sort();
  return `${calls}` === `${results}` ? undefined : `The calls are [${calls}], and the results [${results}].`;
}

/** In the Responses API, an item of the same answer must follow each reasoning item. */
function strayReasoning(input): string | undefined {
  const answerOf = (item) => item?.id?.match(/resp_\d+/)?.[0];
  const stray = input.find((item, at) => item.type === "reasoning" && answerOf(item) !== answerOf(input[at + 1]));
  return stray && `${stray.id} came without its following item.`;
}
