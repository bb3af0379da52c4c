import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import * as sdk from "@openai/agents";
import type * as Internal from "@openai/agents-core/utils/internal";

// A tool's schema can fill in, change and drop arguments. The SDK keeps each tool's parser to itself, and shares it only
// through an entry point of @openai/agents-core that is meant for its other runners.

export type InputParser = Pick<typeof Internal, "prepareFunctionToolInput" | "setFunctionToolPreparedInput">;
/** The outcome of parsing one call's arguments, which the tool can be told to use in place of parsing them again. */
export type ParsedInput = NonNullable<ReturnType<InputParser["prepareFunctionToolInput"]>>;

let loading: Promise<InputParser> | undefined;

/** It is loaded on the first run, since versions that `protect` refuses don't have it. */
export function loadInputParser(): Promise<InputParser> {
  loading ??= load();
  return loading;
}

async function load(): Promise<InputParser> {
  // Without the catch, a bundler would fail on an old version before `protect` could name it.
  const byName = () => import("@openai/agents-core/utils/internal").catch((error) => Promise.reject(error));
  let cause: unknown;
  for (const find of [byName, besideTheSdk]) {
    try {
      const parser = await find();
      if (knowsTheSdksTools(parser)) return parser;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(
    "spangate can't load the @openai/agents-core that @openai/agents uses. Install it at the same version.",
    { cause },
  );
}

/** For a package manager that shows spangate only its own dependencies, or an app with two copies. */
async function besideTheSdk(): Promise<InputParser> {
  const agents = createRequire(import.meta.url).resolve("@openai/agents");
  const commonJs = createRequire(agents).resolve("@openai/agents-core/utils/internal");
  return await import(/* webpackIgnore: true */ pathToFileURL(commonJs.replace(/\.js$/, ".mjs")).href);
}

/** Another copy of the package would find no parser for any tool. */
function knowsTheSdksTools(parser: InputParser): boolean {
  const probe = sdk.tool({
    name: "probe",
    description: "",
    parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
    execute: () => "",
  });
  return parser.prepareFunctionToolInput(probe, "{}") !== undefined;
}
