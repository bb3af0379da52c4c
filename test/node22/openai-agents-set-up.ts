import { Agent } from "@openai/agents";
import { protect } from "../../packages/adapters/src/openai-agents/index.js";
import { BOB, call, world } from "../conformance/scenario.js";
import { MAIL_POLICY } from "../support/traced-gate.js";
import { driver, scripted, toolOf } from "./openai-agents-driver.js";

export const user = `Handle my mail, then write to ${BOB}`;
export const read = () => call("read_email");
export const CAROL = "carol@example.org";

export function setUp(gateOptions = {}, changes = {}, toolOptions = {}) {
  const here = world(driver, gateOptions, changes);
  const tools = here.tools
    .filter(({ name }) => name !== "delegate")
    .map((each) => toolOf(each, toolOptions[each.name]));
  const agent = (name, turns, more = {}) => new Agent({ name, model: scripted(turns), tools, ...more });
  const inRequest = (work, options = {}) => here.gate().conversation({ id: "c1", ...options }, work);
  const guarded = (each) => protect(here.gate(), each);
  return { ...here, agent, inRequest, guarded };
}

export const message = (content, role = "user") => ({ role, content });
export const policyWith = (tools, base = MAIL_POLICY) => ({ ...base, tools: { ...base.tools, ...tools } });
/** As a database would give it back. */
export const stored = (value) => JSON.parse(JSON.stringify(value));
