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
  readonly before: string;
  readonly after: string;
}

const FORMATS = [undefined, "json", "yaml", "python", "text"] as const;

/** Each format has a tool that returns it. No value has the origin `user` here, so the engine explains every one. */
const PROBE: PolicyInput = {
  version: 1,
  tools: {
    ...Object.fromEntries(FORMATS.map((format) => [String(format), { format }])),
    probe: { guard: { value: "user", whole: "field" } },
  },
};
let probePolicy: Policy | undefined;

/**
 * Returns a function that finds a value in the content. The gate indexes no error, hearsay or argument, so this shows
 * the content to an engine of its own as a result, and the value is then matched exactly as the gate would match it.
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
