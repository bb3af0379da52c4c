import { describe } from "vitest";
import { agentDriver, toolNodeDriver } from "./langchain-driver.js";
import { conformanceSuite } from "./suite.js";

describe("createAgent", () => conformanceSuite(agentDriver("v2")));
describe("createAgent with all calls in one task", () => conformanceSuite(agentDriver("v1")));
describe("ToolNode", () => conformanceSuite(toolNodeDriver));
