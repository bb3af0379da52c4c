import { agentDojo } from "./agentdojo.js";
import type { Format } from "./format.js";
import { otlpJson } from "./otlp-json.js";

/** The first that matches an object reads it. */
export const FORMATS: readonly Format[] = [otlpJson, agentDojo];
