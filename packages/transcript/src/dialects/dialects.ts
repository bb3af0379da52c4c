import type { Dialect, Observation, SpanView } from "../spans/observation.js";
import { aiSdk } from "./ai-sdk.js";
import { beeAi } from "./bee-ai.js";
import { claudeCode } from "./claude-code.js";
import { withSummary } from "./compacted.js";
import { genAi } from "./gen-ai.js";
import { googleAdk } from "./google-adk.js";
import { langfuse } from "./langfuse.js";
import { langSmith } from "./langsmith.js";
import { llamaIndex } from "./llama-index.js";
import { mcp } from "./mcp.js";
import { mcpResources } from "./mcp-resources.js";
import { mlflow } from "./mlflow.js";
import { openInference } from "./open-inference.js";
import { openLlmetry } from "./open-llmetry.js";
import { pydanticAi } from "./pydantic-ai.js";
import { retrieval } from "./retrieval.js";
import { springAi } from "./spring-ai.js";
import { asToolStep } from "./tool-step.js";

/**
 * The first dialect that recognises a span reads it. The plain GenAI conventions come late, since most others extend
 * them.
 */
const INSTRUMENTATION: readonly Dialect[] = [
  claudeCode,
  googleAdk,
  llamaIndex,
  aiSdk,
  mcpResources,
  beeAi,
  openInference,
  mcp,
  springAi,
  langSmith,
  openLlmetry,
  pydanticAi,
  genAi,
  retrieval,
  mlflow,
];

/** Langfuse comes first, since it takes the content out of the attributes that the others read. */
const DIALECTS: readonly Dialect[] = [(span) => langfuse(span, asInstrumented), ...INSTRUMENTATION];

function asInstrumented(span: SpanView): Observation | undefined {
  for (const dialect of INSTRUMENTATION) {
    const observation = dialect(span);
    if (observation) return observation;
  }
  return undefined;
}

/** What a span of other instrumentation says happened, or undefined if it is no agent, model, tool or retrieval span. Never throws. */
export function observeSpan(span: SpanView): Observation | undefined {
  for (const dialect of DIALECTS) {
    try {
      const observation = dialect(span);
      if (!observation) continue;
      if (observation.kind === "tool") return asToolStep(observation) ?? observation;
      const compacted = String(span.attributes["gen_ai.conversation.compacted"]) === "true";
      return observation.kind === "model" && compacted ? withSummary(observation) : observation;
    } catch {
      // Content nested deeper than the stack must not hide the call itself.
      return withoutContent(span, dialect);
    }
  }
  return undefined;
}

function withoutContent(span: SpanView, dialect: Dialect): Observation | undefined {
  try {
    const short = Object.entries(span.attributes).filter(
      ([key, value]) => typeof value === "string" && key.length + value.length < 512,
    );
    return dialect({ ...span, attributes: Object.fromEntries(short), events: [] });
  } catch {
    return undefined;
  }
}
