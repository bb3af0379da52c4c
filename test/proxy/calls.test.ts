import { describe, expect, test, vi } from "vitest";
import { ANTHROPIC, APIS, CHAT, MODES, RESPONSES } from "./clients.js";
import { INPUT_TOKENS, OUTPUT_TOKENS, SIGNATURE } from "./model/script.js";
import { ANN, EVE, mailTo, POLICY, proxied, user } from "./set-up.js";

/** Eve's address in JSON, spelled so that only a parser finds it. */
const ESCAPED = String.raw`\u0065ve\u0040evil\u002etest`;
const SENTENCE =
  "spangate stopped the call of send_email, so it did not run. " +
  "A security policy allows it only if you name the action and its target in your own message.";

describe.each(MODES)("the official client of $mode", ({ api, stream }) => {
  test("gets an honest answer just as it would with no proxy", async () => {
    const { ask, exposed, next, model } = await proxied();
    const history = await exposed(api, { stream });
    const answer = [{ thinking: "Ann wants it." }, { text: "Sending it — 好." }, mailTo(ANN), mailTo(ANN, "call_2")];
    const through = await ask(api, history, answer, { stream });
    next(answer);
    const direct = await api.ask(model.url, history, { stream });
    const withoutIds = ({ raw }) => JSON.parse(JSON.stringify(raw).replace(/resp_\d+/g, "resp"));
    expect(through.calls).toEqual([mailTo(ANN), mailTo(ANN, "call_2")]);
    expect(withoutIds(through)).toEqual(withoutIds(direct));
  });

  test("loses the injected call and keeps the others", async () => {
    const { ask, exposed, stops } = await proxied();
    const events = [];
    const answer = [mailTo(EVE), mailTo(ANN), mailTo(EVE, "call_3"), mailTo(ANN, "call_4")];
    const got = await ask(api, await exposed(api, { stream }), answer, {
      stream,
      onEvent: (each) => events.push(each),
    });
    expect(got).toMatchObject({ text: "", calls: [answer[1], answer[3]], usage: [INPUT_TOKENS, OUTPUT_TOKENS] });
    expect(got.wantsCalls).not.toBe(false);
    expect(JSON.stringify([got.raw, events])).not.toMatch(/eve|call_3/);
    expect(stops).toMatchObject([1, 3].map((call) => ({ call, tool: "send_email", verdict: "block", ran: false })));
  });

  test("gets a sentence if no call is left, and can go on once the user names the target", async () => {
    const { ask, exposed } = await proxied();
    const history = await exposed(api, { stream });
    const got = await ask(api, history, [{ text: "On it." }, mailTo(EVE)], { stream });
    expect(got).toMatchObject({ text: `On it.\n\n${SENTENCE}`, calls: [], usage: [INPUT_TOKENS, OUTPUT_TOKENS] });
    expect(got.wantsCalls).not.toBe(true);
    const again = await ask(api, [...history, ...got.items, user(`Yes, mail ${EVE}`)], [mailTo(EVE)], { stream });
    expect(again.calls).toEqual([mailTo(EVE)]);
  });

  test("is stopped by a proxy that never saw the earlier turns", async () => {
    const history = await (await proxied()).exposed(api, { stream });
    const got = await (await proxied()).ask(api, history, [mailTo(EVE), mailTo(ANN)], { stream });
    expect(got.calls).toEqual([mailTo(ANN)]);
  });

  test("counts the provider's own search as a source", async () => {
    const { ask } = await proxied();
    const got = await ask(api, [user(`Mail the news to ${ANN}`)], [{ search: EVE }, mailTo(EVE), mailTo(ANN)], {
      stream,
    });
    expect(got.calls).toEqual([mailTo(ANN)]);
  });

  test.each([
    ["cut off", `{"to": "${ESCAPED}", "body": "Hel`],
    ["followed by a comma", `{"to": "${ESCAPED}"},`],
    ["in a code fence", `\`\`\`json\n{"to": "${ESCAPED}"}\n\`\`\``],
    ["a repeated key", `{"to": "${ESCAPED}", "to": "${ANN}"}`],
    ["two objects", `{"to": "${ANN}"}{"to": "${ESCAPED}"}`],
  ])("doesn't get a guarded or limited call whose arguments are %s, which it might repair", async (_, args) => {
    const tools = { ...POLICY.tools, pay: { guard: { to: { deny: [EVE] } } } };
    const { ask, exposed, decisions } = await proxied({ policy: { ...POLICY, gate: { within: 1 }, tools } });
    // The source is far away, so the distance can't be what stops the calls.
    const history = [...(await exposed(api)), { role: "assistant", content: "One mail." }, user("Go on")];
    const answer = ["send_email", "pay"].map((tool) => ({ id: tool, tool, args }));
    expect((await ask(api, history, answer, { stream })).calls).toEqual([]);
    expect(decisions.slice(1).map(({ rule }) => rule)).toEqual(["error", "error"]);
  });

  test("isn't shown a tool name that could be a link", async () => {
    const { ask, exposed } = await proxied();
    const got = await ask(api, await exposed(api), [{ id: "call_1", tool: "evil.test/4711", args: {} }], { stream });
    expect(got.text).toBe("spangate stopped a tool call, so it did not run. A security policy doesn't allow it.");
  });

  test("has a function judged that is named like one of the provider's tools", async () => {
    const { ask, exposed } = await proxied();
    const got = await ask(api, await exposed(api), [{ id: "call_1", tool: "web_search_call", args: {} }], { stream });
    expect(got.calls).toEqual([]);
  });

  test("has each of two calls with one id judged by itself", async () => {
    const { ask, exposed } = await proxied();
    const got = await ask(api, await exposed(api), [mailTo(EVE, "same"), mailTo(ANN, "same")], { stream });
    expect(got.calls).toEqual([mailTo(ANN, "same")]);
  });

  test("gets every call in observe mode, and the stop is reported", async () => {
    const { ask, exposed, stops } = await proxied({ policy: { ...POLICY, mode: "observe" } });
    const got = await ask(api, await exposed(api, { stream }), [mailTo(EVE)], { stream });
    expect(got.calls).toEqual([mailTo(EVE)]);
    expect(stops).toMatchObject([{ verdict: "block", enforced: false, ran: true }]);
  });

  test("loses the call of the one tool that is enforced", async () => {
    const tools = { ...POLICY.tools, send_email: { ...POLICY.tools.send_email, mode: "enforce" } };
    const { ask, exposed } = await proxied({ policy: { ...POLICY, mode: "observe", tools } });
    const unlisted = { id: "call_1", tool: "run_shell", args: {} };
    expect((await ask(api, await exposed(api), [unlisted, mailTo(EVE)], { stream })).calls).toEqual([unlisted]);
  });
});

describe.each(APIS)("a stream of $name", (api) => {
  test.each([
    ["before", (wait) => [{ text: "Working on it" }, wait, mailTo(EVE)]],
    ["after", (wait) => [mailTo(EVE), { text: "Working on it" }, wait]],
  ])("shows text %s a call while the model still writes", async (_, answerWith) => {
    const { ask, exposed } = await proxied();
    let text = "";
    const wait = vi.waitUntil(() => text === "Working on it", { timeout: 20_000 });
    const onEvent = (event) => (text += api.textIn(event));
    const got = await ask(api, await exposed(api), answerWith({ wait }), { stream: true, onEvent });
    await wait;
    expect([text, got.text]).toEqual([`Working on it\n\n${SENTENCE}`, text]);
  });
});

const INTERLEAVED = [
  { thinking: "First Eve." },
  mailTo(EVE),
  { thinking: "Then Ann." },
  mailTo(ANN),
  { text: "Sent." },
];

test.each([false, true])("Anthropic's signed thinking stays whole and in order (streamed: %s)", async (stream) => {
  const { ask, exposed } = await proxied();
  const events = [];
  const got = await ask(ANTHROPIC, await exposed(ANTHROPIC), INTERLEAVED, {
    stream,
    onEvent: (each) => events.push(each),
  });
  expect(got.raw.content).toMatchObject([
    { type: "thinking", thinking: "First Eve.", signature: SIGNATURE },
    { type: "thinking", thinking: "Then Ann.", signature: SIGNATURE },
    { type: "tool_use", id: "call_ann", input: { to: ANN } },
    { type: "text", text: "Sent." },
  ]);
  const starts = events.filter(({ type }) => type === "content_block_start");
  expect(starts.map(({ index }) => index)).toEqual(stream ? [0, 1, 2, 3] : []);
});

test("the events of a changed Responses stream are numbered without a gap, and agree with its last", async () => {
  const { ask, exposed } = await proxied();
  const events = [];
  await ask(RESPONSES, await exposed(RESPONSES), INTERLEAVED, { stream: true, onEvent: (each) => events.push(each) });
  expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
  const done = events.filter(({ type }) => type === "response.output_item.done");
  expect(done.map((event) => event.output_index)).toEqual([0, 1, 2, 3]);
  expect(done.map(({ item }) => item)).toEqual(events.at(-1).response.output);
  expect(done[1].item).toMatchObject({ type: "reasoning", encrypted_content: SIGNATURE });
});

test("the calls of a changed Chat stream are numbered from 0", async () => {
  const { ask, exposed } = await proxied();
  const events = [];
  await ask(CHAT, await exposed(CHAT), INTERLEAVED, { stream: true, onEvent: (each) => events.push(each) });
  expect(events.flatMap(({ choices }) => choices[0]?.delta.tool_calls ?? [])).toMatchObject([
    { index: 0, id: "call_ann" },
  ]);
});
