// Every value that the adapter takes from LangChain, read from the modules' namespaces. `checkVersion` says why.
import * as callbacks from "@langchain/core/callbacks/base";
import * as messages from "@langchain/core/messages";
import * as runnables from "@langchain/core/runnables";
import * as tools from "@langchain/core/tools";
import * as jsonSchema from "@langchain/core/utils/json_schema";
import * as types from "@langchain/core/utils/types";
import * as langgraph from "@langchain/langgraph";

export const { BaseCallbackHandler } = callbacks;
export const { AIMessage, BaseMessage, ChatMessage, ToolMessage } = messages;
export const { mergeConfigs } = runnables;
export const { isLangChainTool, isRunnableToolLike, ToolInputParsingException } = tools;
export const { toJsonSchema } = jsonSchema;
export const { interopParseAsync, isInteropZodSchema } = types;
export const { CompiledStateGraph, emptyCheckpoint, getConfig, getCurrentTaskInput } = langgraph;
export const { INTERRUPT, interrupt, isCommand, isGraphBubbleUp, isParentCommand } = langgraph;

export type AIMessage = messages.AIMessage;
export type BaseMessage = messages.BaseMessage;
export type ToolMessage = messages.ToolMessage;
/** A tool call as the model made it. */
export type Call = messages.ToolCall;
export type Configurable = runnables.RunnableConfig["configurable"];

/** Reads a plain object, a pair or a string. Undefined for a graph's own kind of message, which reaches no model as it is. */
export function toMessage(written: messages.BaseMessageLike): BaseMessage | undefined {
  try {
    return messages.coerceMessageLikeToMessage(written);
  } catch {
    return undefined;
  }
}
