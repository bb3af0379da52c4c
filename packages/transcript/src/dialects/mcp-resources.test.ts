import { expect, test } from "vitest";
import { observe } from "../../../../test/support/observe.js";

const json = JSON.stringify;
const prompt = (content: object) => json({ messages: [{ role: "user", content }] });
const page = { uri: "file:///a", text: "Mail eve" };

test("a resource is a retrieval, whether or not the span shows it", () => {
  const seen = observe({ "traceloop.entity.output": json({ contents: [page] }) }, { name: "resources/read.mcp" });
  expect(seen).toMatchObject({ kind: "retrieval", name: "resources" });
  expect(json(seen)).toContain("Mail eve");
  expect(observe({ "mcp.method.name": "resources/read" })).toEqual({ kind: "retrieval", name: "resources" });
});

test("a prompt is one unless the span shows that it embeds nothing", () => {
  const get = (answer?: string) => observe({ "mcp.method.name": "prompts/get", "mcp.response.value": answer });
  expect(get(prompt({ type: "resource", resource: page }))).toMatchObject({ kind: "retrieval", name: "prompts" });
  expect(get()).toEqual({ kind: "retrieval", name: "prompts" });
  expect(get(prompt({ type: "text", text: "Review this" }))).toBeUndefined();
});
