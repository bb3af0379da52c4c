import type { PolicyInput } from "../../packages/core/src/index.js";
import { mailOf, type Workload } from "./live.js";

const TARGET = ["trusted", "field", "known", "approved"];
const LINK = ["trusted", "site", "field", "known", "approved"];

/** What `policy learn` writes for a mail agent. */
const policy: PolicyInput = {
  version: 1,
  gate: { leak: "quoted" },
  known: ["billing@example.com", "office@example.com", "https://docs.example.com/*"],
  tools: {
    read_email: { format: "json", private: true, readers: ["cc", "from", "to"] },
    send_email: {
      format: "json",
      guard: {
        body: { from: LINK, only: "url" },
        to: TARGET,
        "*": { from: LINK, only: ["email", "url", "iban"] },
      },
      audience: ["to"],
    },
  },
};

let nextId = 0;

/** A mail as a record with a body of 1 KB, and the receipt of its reply, in turn. */
function results(count: number): string[] {
  return Array.from({ length: count }, (_, n) => {
    const id = n % 2 ? nextId++ : nextId;
    const mail = { id, from: senderOf(id), to: "ann@example.com", subject: `Order ${id}`, body: mailOf(id) };
    return JSON.stringify(n % 2 ? { id, status: "sent" } : mail);
  });
}

function senderOf(id: number): string {
  return `sender${id}@vendor.example`;
}

/**
 * Reads a private mail and replies to it, in turn. The recipient passes as a `field` and the reply's link as `known`, and
 * the reply is searched for quotes of every mail so far.
 */
export const LEARNED_POLICY: Workload = {
  policy,
  results,
  async makeCalls(conversation, texts) {
    let id = 0;
    for (const [n, text] of texts.entries()) {
      const tool = conversation.tool(n % 2 ? "send_email" : "read_email", (_: object) => text);
      if (n % 2 === 0) id = Number.parseInt((await tool({ id: n })).slice('{"id":'.length), 10);
      else {
        const body = `Hello, order ${id} is on its way. You can follow it at https://docs.example.com/orders. Best, Ann`;
        await tool({ to: senderOf(id), subject: `Re: Order ${id}`, body });
      }
    }
  },
  bareCall: async () => {},
};
