// Every value that the adapter takes from LangChain. A named import that another version lacks would fail with a
// SyntaxError before versions.ts could say what is wrong, so these are read from the modules' namespaces.
import * as callbacks from "@langchain/core/callbacks/base";
import * as messages from "@langchain/core/messages";
import * as runnables from "@langchain/core/runnables";
import * as tools from "@langchain/core/tools";
import * as jsonSchema from "@langchain/core/utils/json_schema";
import * as types from "@langchain/core/utils/types";
import * as langgraph from "@langchain/langgraph";

export const { BaseCallbackHandler } = callbacks;
export const { AIMessage, BaseMessage, ChatMessage, ToolMessage, coerceMessageLikeToMessage } = messages;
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
