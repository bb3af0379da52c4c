import { agentDojo } from "./agentdojo.js";
import { bareMessages } from "./bare-messages.js";
import { claudeCode } from "./claude-code.js";
import { clickHouse } from "./clickhouse.js";
import { codex } from "./codex.js";
import { flatSpans } from "./flat-spans.js";
import type { Format, LogFormat } from "./format.js";
import { jaeger } from "./jaeger.js";
import { messageRecords } from "./message-records.js";
import { otlpJson } from "./otlp-json.js";

/** The first that matches an object reads it. */
export const FORMATS: readonly Format[] = [otlpJson, agentDojo, jaeger, clickHouse, flatSpans];

/** These are tried next, in the same way. */
export const LOG_FORMATS: readonly LogFormat[] = [codex, bareMessages, messageRecords, claudeCode];
