import { agentDojo } from "./agentdojo.js";
import { bareMessages } from "./bare-messages.js";
import { claudeCode } from "./claude-code.js";
import { clickHouse } from "./clickhouse.js";
import { codex } from "./codex.js";
import { flatLogs } from "./flat-logs.js";
import { flatSpans } from "./flat-spans.js";
import type { Format, LogFormat } from "./format.js";
import { jaeger } from "./jaeger.js";
import { langfuse } from "./langfuse.js";
import { messageRecords } from "./message-records.js";
import { mlflow } from "./mlflow.js";
import { otlpJson } from "./otlp-json.js";
import { otlpLogs } from "./otlp-logs.js";

/** The first that matches an object reads it. */
export const FORMATS: readonly Format[] = [
  otlpJson,
  otlpLogs,
  flatLogs,
  agentDojo,
  jaeger,
  clickHouse,
  langfuse,
  mlflow,
  flatSpans,
];

/** These are tried next, in the same way. */
export const LOG_FORMATS: readonly LogFormat[] = [codex, bareMessages, messageRecords, claudeCode];
