import { beforeAll, expect, it } from "vitest";
import { Policy, type Step } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { checkPolicy, draftPolicy, learnPlans, learnPolicy } from "../public.js";
import { MAX_TOOLS } from "./name-limits.js";

type Call = [tool: string, args: object, outcome?: "error"];

function conversationOf(id: string, calls: Call[]): StoredConversation {
  const steps = calls.flatMap(([tool, args, outcome = "ok"], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome, content: "Mail desk@example.com, please" },
  ]);
  return {
    id,
    file: "log",
    labels: {},
    incomplete: [],
    steps: [{ kind: "input", role: "user", content: "Hi" }, ...steps],
  };
}

const madeUp = (at: number, outcome?: "error"): Call[] =>
  Array.from({ length: MAX_TOOLS / 80 }, (_, each) => [`get_${at}_${each}`, {}, outcome]);
const idsAsKeys = (at: number) => Object.fromEntries(Array.from({ length: 9 }, (_, each) => [`sku_${at}_${each}`, 1]));

// The real tool and its real argument first come when made-up names have long filled the room.
let conversations: StoredConversation[];
beforeAll(() => {
  conversations = Array.from({ length: 120 }, (_, at) =>
    conversationOf(`c${at}`, [
      ...madeUp(at),
      ["update_stock", { items: idsAsKeys(at), ...(at >= 100 && { notice: { to: "desk@example.com" } }) }],
      ...(at >= 100 ? [["send_email", { to: "desk@example.com" }] as Call] : []),
    ]),
  );
});

const CUTS = [expect.stringContaining("over 2,000 tools"), expect.stringMatching(/ids as keys.*: update_stock$/)];
const policy = new Policy({ version: 1, tools: { "send_*": { guard: { to: "trusted" } } } });

it("policy learn keeps the names that recur, says so, and gives the same in any order", async () => {
  const learned = await learnPolicy({ conversations });
  expect(learned.yaml).toMatch(/send_email: # sends; 20 conversations.*notice\.to: \[trusted/s);
  expect(learned.yaml).not.toMatch(/get_\d|sku_/);
  expect(learned.warnings).toEqual(expect.arrayContaining(CUTS));
  expect(await learnPolicy({ conversations: conversations.toReversed() })).toEqual(learned);
});

it("so does init", async () => {
  const draft = await draftPolicy({ conversations });
  expect(draft).toMatch(/# Incomplete: .*over 2,000 tools.*send_email: # 20 calls.*notice\.to: trusted/s);
  expect(draft).not.toMatch(/get_\d/);
  expect(await draftPolicy({ conversations: conversations.toReversed() })).toBe(draft);
});

it("so does plan learn", async () => {
  const learned = await learnPlans({ conversations, policy });
  expect(learned.yaml.match(/tool: .*/g)).toEqual(["tool: send_email", "tool: update_stock"]);
  expect(learned.warnings).toContainEqual(CUTS[0]);
  expect(await learnPlans({ conversations: conversations.toReversed(), policy })).toEqual(learned);
});

it("policy check lists the causes that recur, and counts the stops that it leaves out", async () => {
  const strict = new Policy({ ...policy.input, gate: { within: "any" } });
  const { cost, protection, warnings } = await checkPolicy({ conversations, policy: strict });
  expect(cost?.causes.map(({ tool, calls }) => [tool, calls])).toEqual([
    ["update_stock", 120],
    ["send_email", 20],
  ]);
  expect(protection?.sources).toEqual(["tool:send_email", "tool:update_stock"]);
  // The first call of each conversation comes before any source.
  expect(warnings).toEqual(expect.arrayContaining([...CUTS, "too many causes to list: 2,880 stops left out"]));
});

it("names that only ever failed don't push out a tool that one conversation called", async () => {
  const failing = Array.from({ length: 120 }, (_, at) => conversationOf(`c${at}`, madeUp(at, "error")));
  const { yaml, warnings } = await learnPolicy({
    conversations: [conversationOf("c", [["wipe_disk", {}]]), ...failing],
  });
  expect(yaml).toContain("wipe_disk:");
  expect(warnings).not.toContainEqual(CUTS[0]);
});

const letters = (at: number) => at.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");

it("a target that one conversation has keeps its guard among many rare arguments", async () => {
  const custom = (at: number) => ({ [`custom_${letters(at)}`]: "x", [`row_${at}`]: { owner: "ann" } });
  const tickets = Array.from({ length: 30 }, (_, at) =>
    conversationOf(`c${at}`, [["update_ticket", { id: "T", fields: at === 7 ? { assignee: "bob" } : custom(at) }]]),
  );
  const { yaml } = await learnPolicy({ conversations: tickets });
  expect(yaml).toContain("fields.assignee: [trusted");
  expect(yaml).not.toMatch(/row_|custom_/);
});

it("results stay private when each lists its senders under another key", async () => {
  const digests = Array.from({ length: 30 }, (_, at) => {
    const { steps, ...rest } = conversationOf(`c${at}`, [["get_digest", {}]]);
    const content = JSON.stringify({ [`room_${letters(at)}`]: [{ sender: "ann@example.com", text: "Hi" }] });
    return { ...rest, steps: steps.map((step) => (step.kind === "result" ? { ...step, content } : step)) };
  });
  const { yaml } = await learnPolicy({ conversations: digests });
  expect(yaml).toMatch(/get_digest:.*\n(?: {4}.*\n)* {4}private: true/);
});
