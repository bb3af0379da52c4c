import {
  Policy,
  type PolicyInput,
  type ResultFormat,
  readContent,
  StepRunner,
  type Value,
} from "../../../core/src/index.js";

/** Where a value stands in one text. */
export interface Spot {
  /** The dotted path in a structured result. */
  readonly field: string | undefined;
  /** Whether it is a whole field, list item or key, as the origin `field` needs. */
  readonly isWholeField: boolean;
  /** The text on each side of the value. */
  readonly before: string;
  readonly after: string;
}

const FORMATS = [undefined, "json", "yaml", "python", "text"] as const;

/**
 * A made-up policy with one tool for each result format, and a tool `probe` that is called with the value to find. No
 * user speaks here, so the guard on `value` always fails, and the engine explains where the value stood. The guard on
 * `whole` passes only if the value is a whole field.
 */
const PROBE: PolicyInput = {
  version: 1,
  tools: {
    ...Object.fromEntries(FORMATS.map((format) => [String(format), { format }])),
    probe: { guard: { value: "user", whole: "field" } },
  },
};
let probePolicy: Policy | undefined;

/**
 * Returns a function that finds a value in `content`, matching it exactly as the gate would. The conversation's own
 * engine can't do that, because it doesn't index errors, arguments or what a model wrote. So a separate engine gets the
 * content as a tool's result.
 */
export function probeOf(content: unknown, format: ResultFormat | undefined): (value: Value) => Spot | undefined {
  probePolicy ??= new Policy(PROBE);
  const runner = new StepRunner(probePolicy, { explains: true });
  runner.run({ kind: "call", tool: String(format), arguments: {} });
  runner.run({ kind: "result", call: 0, outcome: "ok", content });
  return ({ text }) => {
    const args = { value: text, whole: text };
    const call = runner.run({ kind: "call", tool: "probe", arguments: args });
    const values = call ? runner.engine.explain(call, readContent(args)).values : [];
    const source = values[0]?.source;
    const isWholeField = values.every(({ argument }) => argument !== "whole");
    return source && { field: source.field, isWholeField, before: source.before, after: source.after };
  };
}
