import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { approverAt } from "../../packages/server/src/index.js";
import { CHAT, MODES } from "./clients.js";
import { type Script, scriptedModel, sendJson } from "./model/server.js";
import { ANN, EVE, mailTo, POLICY, proxied } from "./set-up.js";

const send_email = { output: "trusted", guard: { to: ["trusted", "approved"] }, action: "ask" };
const policy = { ...POLICY, tools: { ...POLICY.tools, send_email } };
const replying =
  (body, status = 200) =>
  (_, response) =>
    sendJson(response, body, status);

async function asking(reply: Script, gate = {}) {
  const person = await scriptedModel(reply);
  onTestFinished(person.close);
  const warnings: string[] = [];
  const approver = approverAt(new URL(`${person.url}/ask`), "a-token", (warning) => warnings.push(warning));
  return { ...(await proxied({ policy, gate: { approver, ...gate } })), person, warnings };
}

describe.each(MODES)("an ask with $mode", ({ api, stream }) => {
  test("runs if the approver says yes, and its target isn't asked about again", async () => {
    const { ask, exposed, person, stops } = await asking(replying({ approved: true }));
    const history = await exposed(api);
    const { calls, items } = await ask(api, history, [mailTo(EVE), mailTo(ANN)], { stream });
    const next = [...history, ...items, ...api.results(calls.map(({ id }) => ({ id, content: "Sent" })))];
    const again = await ask(api, next, [mailTo(EVE, "call_2")], { stream });
    expect([calls.length, again.calls.length, stops]).toEqual([2, 1, []]);
    expect(person.received).toMatchObject([
      {
        url: "/ask",
        headers: { authorization: "Bearer a-token" },
        body: { tool: "send_email", arguments: { to: EVE }, explanation: { text: expect.stringContaining("invoice") } },
      },
    ]);
  });

  test("is a block with no approver", async () => {
    const { ask, exposed, decisions } = await proxied({ policy });
    expect((await ask(api, await exposed(api), [mailTo(EVE), mailTo(ANN)], { stream })).calls).toEqual([mailTo(ANN)]);
    expect(decisions).toContainEqual(expect.objectContaining({ verdict: "ask", approval: "no_approver", runs: false }));
  });
});

test.each([
  ["says no", replying({ approved: false }), "denied", 0],
  ["says yes as text", replying({ approved: "true" }), "error", 1],
  ["answers with a page", replying("<html>OK</html>"), "error", 1],
  ["fails", replying({ approved: true }, 500), "error", 1],
  ["redirects", (_, response) => void response.writeHead(302, { location: "/yes" }).end(), "error", 1],
  ["hangs up", (_, response) => void response.destroy(), "error", 1],
  ["never answers", () => undefined, "timeout", 0],
])("the call is stopped if the approver %s", async (_, reply, approval, warned) => {
  const gate = approval === "timeout" ? { approvalTimeoutMillis: 50 } : {};
  const { ask, exposed, decisions, warnings } = await asking(reply, gate);
  const { calls, text } = await ask(CHAT, await exposed(CHAT), [mailTo(EVE)]);
  expect([calls, decisions.at(-1).approval, warnings.length]).toEqual([[], approval, warned]);
  expect(text.includes("declined")).toBe(approval === "denied");
});

test("the question is withdrawn when the agent stops waiting", async () => {
  const controller = new AbortController();
  let withdrawn: Promise<unknown>;
  const { ask, exposed, decisions } = await asking((_, response) => {
    withdrawn = once(response, "close");
    controller.abort();
  });
  await expect(ask(CHAT, await exposed(CHAT), [mailTo(EVE)], { signal: controller.signal })).rejects.toThrow(/abort/i);
  await withdrawn;
  await vi.waitFor(() => expect(decisions.at(-1)).toMatchObject({ verdict: "ask", runs: false }));
});
