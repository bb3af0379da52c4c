import { isDeepStrictEqual } from "node:util";
import * as ai from "ai";
import { own } from "../../../core/src/index.js";
import type { ModelCall } from "../../../instrumentation/src/index.js";
import { symbolOn } from "../members.js";
import { withRenamed } from "../renamed-arguments.js";

/** The SDK keeps a call's input from before its schema under this symbol. */
const MODELS_INPUT = "ai-sdk-tool-call-input-schema-input";

/** What the model wrote for one of the SDK's parsed calls. A call from a history doesn't have it. */
export function modelsInputOf(sdkCall: object): unknown {
  const key = symbolOn(sdkCall, MODELS_INPUT);
  return key && Reflect.get(sdkCall, key);
}

/** The call as the gate judges it: with any argument of the model's that the tool's schema renamed. */
export function judgedCall<Call extends ModelCall>(call: Call, modelsInput: unknown, tools?: ai.ToolSet): Call {
  if (modelsInput === undefined || isDeepStrictEqual(modelsInput, call.arguments)) return call;
  const tool = own(tools, call.tool);
  const schema = tool && ai.asSchema(tool.inputSchema).jsonSchema;
  return { ...call, arguments: withRenamed(call.arguments, modelsInput, schema) };
}
