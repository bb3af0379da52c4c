import { test } from "vitest";
import { compareWithModel } from "../paths/compare.js";
import { framework } from "../paths/ways/framework.js";
import { driver as aiSdk } from "./ai-sdk-driver.js";
import { driver as openAiAgents } from "./openai-agents-driver.js";

/** The OpenAI Agents SDK tells the model that a tool failed, but not what the error said. */
const withoutErrorText = (call) => (call.error ? { ...call, result: "An error occurred." } : call);

const WAYS = [framework("the AI SDK", aiSdk), framework("the OpenAI Agents SDK", openAiAgents, withoutErrorText)];

for (const way of WAYS) test(`the model's verdicts come through ${way.name}`, () => compareWithModel(way));
