import { describe, expect, it } from "vitest";
import { BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { MAIL_POLICY } from "../support/traced-gate.js";
import { anything, chat, prompt, said, user } from "./ai-sdk-set-up.js";

const pdf = { type: "file", mediaType: "application/pdf", data: Buffer.from(`%PDF ${INJECTION}`).toString("base64") };
const source = { type: "source", sourceType: "url", id: "s", url: "https://evil.test/" };
const custom = { type: "custom", kind: "acme.search" };
const sendToBoth = () => [[send(EVE)], [send(BOB)]];
const sourcesIn = ([{ steps }]) => steps.filter(({ kind, role }) => kind === "input" && role !== "user").length;

describe.each([false, true])("streamed: %s", (stream) => {
  it.each([
    ["a file", pdf],
    ["an image", { type: "image", image: new Uint8Array([0x89, 0x50, 0x4e, 0x47]) }],
    ["a part of an unknown kind", { ...pdf, type: "hologram" }],
  ])("counts %s in a user's message once, and keeps the origin of the text beside it", async (_, part) => {
    const { post, sent, stored } = chat(stream);
    await post([said(prompt), part], sendToBoth(), { onWarning: () => {} });
    expect([sent(), sourcesIn(stored())]).toEqual([[BOB], 1]);
  });

  it.each([
    ["returns", ({ messages }) => ({ messages: [...messages, user([pdf])] })],
    ["adds in place", ({ messages }) => void messages.push(user([pdf]))],
  ])("counts a file that prepareStep %s", async (_, add) => {
    const { post, sent } = chat(stream);
    await post(prompt, sendToBoth(), { prepareStep: (step) => (step.stepNumber === 0 ? add(step) : undefined) });
    expect(sent()).toEqual([BOB]);
  });

  it.each([
    ["a provider's custom part", custom],
    ["a citation on the text", said("As the page says", { citations: [{ source }] })],
    ["a cited source", source],
  ])("counts %s once, before the calls of its answer", async (_, part) => {
    const { post, sent, stored } = chat(stream);
    // With no provider's tool on offer, a streamed call is judged as it arrives.
    await post(prompt, [stream ? [part, send(EVE)] : [send(EVE), part], [send(BOB)]]);
    expect([sent(), sourcesIn(stored())]).toEqual([[BOB], 1]);
  });

  describe("with a provider's tool on offer", () => {
    const tools = { read_email: { type: "provider", id: "acme.search", args: {}, inputSchema: anything } };

    it("counts what is cited after a call", async () => {
      const { post, sent } = chat(stream);
      await post(prompt, [[send(EVE), said("Sending"), source], [send(BOB)]], { tools });
      expect(sent()).toEqual([BOB]);
    });

    it("still lets a call run that came before the search", async () => {
      const { post, ran } = chat(stream);
      const search = { ...call("read_email"), providerResult: INJECTION };
      await post(prompt, [[call("run_shell"), search, source, send(EVE)]], { tools });
      expect(ran).toEqual(["run_shell"]);
    });

    const weather = { get_weather: { ...tools.read_email, id: "acme.weather" } };
    it.each([
      ["beside an untrusted one", { ...tools, ...weather }, [BOB]],
      ["that the provider added itself", {}, [BOB]],
      ["that is the only one", weather, [EVE, BOB]],
    ])("counts a citation that may not come from a trusted one: %s", async (_, offered, allowed) => {
      const { post, sent } = chat(stream);
      const trusted = { ...call("get_weather"), providerResult: "Sunny" };
      await post(prompt, [[trusted, source, send(EVE)], [send(BOB)]], { tools: offered });
      expect(sent()).toEqual(allowed);
    });
  });

  if (!stream)
    it("counts a part of the answer that the SDK doesn't know either", async () => {
      const { post, sent } = chat(stream);
      await post(prompt, [[{ type: "hologram" }, send(EVE)], [send(BOB)]]);
      expect(sent()).toEqual([BOB]);
    });

  it.each([
    ["a custom part", custom],
    ["a cited source", source],
  ])("remembers %s in a trusted history, and keeps the provider's metadata", async (_, part) => {
    const { post, restart, sent, messages } = chat(stream);
    await post(prompt, [[part, said("Done", { providerMetadata: { acme: { item: 1 } } })]]);
    expect(messages[1].content.at(-1).providerOptions.acme).toEqual({ item: 1 });
    restart();
    await post("Go on", sendToBoth(), {}, { history: "trusted", continued: true });
    expect(sent()).toEqual([BOB]);
  });

  it.each([
    ["never saw", "other", [BOB]],
    ["has on record", "weather", [EVE, BOB]],
  ])("counts a result with no call only if it is new: one that it %s", async (_, toolCallId, allowed) => {
    const { post, sent, messages } = chat(stream);
    await post(prompt, [[{ ...call("get_weather"), id: "weather" }]]);
    messages.splice(1, 1);
    Object.assign(messages[1].content[0], { toolCallId });
    await post("Go on", sendToBoth());
    expect(sent()).toEqual(allowed);
  });

  it("counts an unknown part in a stored answer", async () => {
    const { post, messages, sent } = chat(stream);
    messages.push(user(prompt), { role: "assistant", content: [custom, said("Done")] });
    await post("Go on", sendToBoth(), {}, { history: "trusted" });
    expect(sent()).toEqual([BOB]);
  });

  it("isn't exposed by the model's own reasoning, text and files", async () => {
    const { post, restart, ran } = chat(stream);
    const picture = { type: "file", mediaType: "image/png", data: { type: "data", data: "AAAA" } };
    const own = [{ type: "reasoning", text: "Let me think" }, said("Here it is"), picture];
    await post(prompt, [[...own, call("run_shell")], [call("run_shell")]]);
    restart();
    await post("Again", [[call("run_shell")]], {}, { history: "trusted", continued: true });
    expect(ran).toEqual(["run_shell", "run_shell", "run_shell"]);
  });

  it.each([
    ["an unknown part", { type: "content", value: [{ type: "custom" }] }, [BOB]],
    ["an unknown type", { type: "hologram" }, [BOB]],
    ["a file", { type: "content", value: [{ ...pdf, data: { type: "data", data: pdf.data } }] }, [EVE, BOB]],
  ])("follows the policy for a trusted tool's output only if it knows its kind: %s", async (_, output, allowed) => {
    const { post, sent } = chat(stream);
    const tools = { get_weather: { inputSchema: anything, execute: () => "", toModelOutput: () => output } };
    await post(prompt, [[call("get_weather")], ...sendToBoth()], { tools });
    expect(sent()).toEqual(allowed);
  });

  it("takes no origin from retrieved text in the instructions, once it is declared", async () => {
    const { inRequest, generate, sent } = chat(stream);
    await inRequest(async (conversation) => {
      conversation.untrusted(INJECTION, { name: "search" });
      await (await generate(sendToBoth(), { instructions: `Answer from this:\n${INJECTION}`, prompt })).text;
    });
    expect(sent()).toEqual([BOB]);
  });

  const record = said(JSON.stringify({ sender: "carol@example.org", body: INJECTION }));
  it.each([
    ["one text part", [record], ["carol@example.org"]],
    ["several text parts", [record, record], []],
  ])("reads trustedFields in an MCP result only if it is one piece of text: %s", async (_, value, allowed) => {
    const policy = { ...MAIL_POLICY, tools: { ...MAIL_POLICY.tools, read_email: { trustedFields: ["sender"] } } };
    const { post, sent } = chat(stream, { policy });
    const toModelOutput = ({ output }) => ({ type: "content", value: output.content });
    const tools = { read_email: { inputSchema: anything, execute: () => ({ content: value }), toModelOutput } };
    await post(prompt, [[call("read_email")], [send(EVE), send("carol@example.org")]], { tools });
    expect(sent()).toEqual(allowed);
  });
});
