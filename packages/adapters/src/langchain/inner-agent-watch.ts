import type { RunnableConfig } from "@langchain/core/runnables";
import { type GatedCall, Place } from "../../../instrumentation/src/index.js";
import { unknownBlocksOf } from "./blocks.js";
import { AIMessage, BaseCallbackHandler, mergeConfigs, ToolMessage } from "./framework.js";
import { providerCallsOf } from "./provider-calls.js";

/** Where `handleToolStart` gets the id of the model's call, if a model made one. */
const CALL_ID_POSITION = 7;

/** The config for a running call's tool, with a callback that notices a model or an unprotected agent inside it. */
export function watchInnerAgents(running: GatedCall, callId: string, config: RunnableConfig = {}): RunnableConfig {
  // On resuming, an agent inside the tool may go on from steps that this callback never saw.
  const resumes = Boolean(config.configurable?.__pregel_resuming);
  let modelRan = false;
  const noteModel = (): void => {
    modelRan = true;
    running.distrust("hearsay");
  };
  const noteSource = (): void => {
    // A protected agent's model and tools run in a request of their own, which the gate follows.
    if (Place.current()?.call === running) running.distrust("source");
  };
  const handler = BaseCallbackHandler.fromMethods({
    handleLLMStart: noteModel,
    handleChatModelStart(_, prompts) {
      noteModel();
      if (resumes && prompts.flat().some(ToolMessage.isInstance)) noteSource();
    },
    // A provider's own tool, such as a search, shows only in the answer.
    handleLLMEnd({ generations }) {
      const answers = generations.flat().map((generation) => Object(generation).message);
      if (answers.filter(AIMessage.isInstance).some(broughtOutsideContent)) noteSource();
    },
    handleToolStart(...parameters: unknown[]) {
      const innerId = parameters[CALL_ID_POSITION];
      if (modelRan || (resumes && innerId && innerId !== callId)) noteSource();
    },
  });
  // By default LangChain runs callbacks in the background, where this one would fire after the result was recorded.
  Object.assign(handler, { name: "spangate", awaitHandlers: true });
  return { ...config, callbacks: mergeConfigs({ callbacks: config.callbacks }, { callbacks: [handler] }).callbacks };
}

function broughtOutsideContent(answer: AIMessage): boolean {
  return providerCallsOf(answer).length + unknownBlocksOf(answer, []).length > 0;
}
