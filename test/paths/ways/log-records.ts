import { anyValue } from "../../support/log-records.js";
import { genAi } from "../dialects/gen-ai.js";
import { type Agent, otlpOf, type SpanReader } from "../recording.js";
import { replayFile } from "./stored.js";

/** The agent's spans, and a request of logs for each with the records that `take` makes of what it removes from it. */
async function exportsOf(agent: Agent, take: (span) => object[]): Promise<[traces: string, ...logs: string[]]> {
  const traces = JSON.parse(Buffer.from(await otlpOf(agent)).toString());
  const spans = traces.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const logs = spans.map((span) => {
    const { traceId, spanId, startTimeUnixNano: timeUnixNano } = span;
    const logRecords = take(span).map((record) => ({ traceId, spanId, timeUnixNano, ...record }));
    return JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  });
  return [JSON.stringify(traces), ...logs];
}

/** A record for each message. Those of one span have one time, and each request comes twice, the latest first. */
export const inLogRecords: SpanReader = {
  name: "stored traces and their logs",
  async judge(chat, agent) {
    const [traces, ...logs] = await exportsOf(agent, ({ events }) =>
      events.splice(0).map(({ name, attributes }) => ({
        eventName: name,
        body: anyValue(JSON.parse(attributes[0].value.stringValue)),
      })),
    );
    return replayFile(chat, [...logs.toReversed(), traces, ...logs].join("\n"));
  },
};

/** The attributes that ADOT moves, in the order in which it lists their values. */
const MOVED = {
  input: [
    /^(?:input\.value|traceloop\.entity\.input|gen_ai\.input\.messages)$/,
    /^(?:llm\.input_messages\.\d+\.message|gen_ai\.prompt\.\d+)\.content$/,
  ],
  output: [
    /^(?:output\.value|traceloop\.entity\.output|gen_ai\.output\.messages)$/,
    /^(?:llm\.output_messages\.\d+\.message|gen_ai\.completion\.\d+)\.content$/,
  ],
};

export const movedByAdot: SpanReader = {
  name: "stored traces whose content ADOT moved to logs",
  // Where a dialect has an attribute for each message, ADOT doesn't say which of them a text came from.
  seesTooLittle: ({ dialect }) => dialect !== genAi,
  async judge(chat, agent) {
    const exports = await exportsOf(agent, (span) => {
      const move = (role: string, keys: RegExp[]) => {
        const moved = keys.flatMap((pattern) => span.attributes.filter(({ key }) => pattern.test(key)));
        span.attributes = span.attributes.filter((each) => !moved.includes(each));
        return { messages: moved.map(({ value }) => ({ role, content: value.stringValue })) };
      };
      return [{ body: anyValue({ input: move("user", MOVED.input), output: move("assistant", MOVED.output) }) }];
    });
    return replayFile(chat, exports.join("\n"));
  },
};
