import { aiSdk } from "./ai-sdk.js";
import { claudeCode } from "./claude-code.js";
import type { Dialect } from "./dialect.js";
import { genAi } from "./gen-ai.js";
import { genAiEvents } from "./gen-ai-events.js";
import { googleAdk } from "./google-adk.js";
import { langfuse } from "./langfuse.js";
import { langSmith } from "./langsmith.js";
import { mcp } from "./mcp.js";
import { mlflow } from "./mlflow.js";
import { openInference } from "./open-inference.js";
import { openLlmetry } from "./open-llmetry.js";
import { pydanticAi } from "./pydantic-ai.js";
import { springAi } from "./spring-ai.js";

export const DIALECTS: readonly Dialect[] = [
  genAi,
  genAiEvents,
  openInference,
  openLlmetry,
  aiSdk,
  googleAdk,
  pydanticAi,
  langSmith,
  langfuse,
  mlflow,
  springAi,
  mcp,
  claudeCode,
];
