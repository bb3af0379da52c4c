// What the command line needs for its hooks. Users get only the frameworks' adapters, each through its own index.

import { claudeCode } from "./claude-code/claude-code.js";
import { codex } from "./codex/codex.js";
import { gemini } from "./gemini/gemini.js";

export type { CodingAgent, Stop } from "./coding-agents/coding-agent.js";
export { fieldsOf } from "./coding-agents/event-fields.js";
export { EventError, type HookEvent } from "./coding-agents/hook-event.js";
export { type Earlier, takeEvent } from "./coding-agents/hook-session.js";
export { readEvent } from "./coding-agents/read-event.js";
export { denialAfterFailure } from "./coding-agents/stops.js";

export const CODING_AGENTS = [claudeCode, codex, gemini];
