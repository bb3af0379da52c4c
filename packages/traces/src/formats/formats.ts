import { agentDojo } from "./agentdojo.js";
import { clickHouse } from "./clickhouse.js";
import { flatSpans } from "./flat-spans.js";
import type { Format } from "./format.js";
import { jaeger } from "./jaeger.js";
import { otlpJson } from "./otlp-json.js";

/** The first that matches an object reads it. */
export const FORMATS: readonly Format[] = [otlpJson, agentDojo, jaeger, clickHouse, flatSpans];
