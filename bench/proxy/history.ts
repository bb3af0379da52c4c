const WORDS = "the report for this quarter shows that our team has met most of its goals and plans to review".split(
  " ",
);
const RESULT_BYTES = 2000;
const ANSWER = "I have read the messages, and will now send the summary to Ann as you asked.";
const SENT = JSON.stringify({ to: "ann@example.com", body: "Here is the summary of this week's messages." });

let mails = 0;

/** Prose of 2 KB with an address and a link, like no other. */
function mail(): string {
  let text = `From: sender${++mails}@example.org\nSee https://example.org/reports/${mails} for more.\n`;
  for (let at = mails; text.length < RESULT_BYTES; at = (at * 31 + 7) % 1009)
    text += `${WORDS[at % WORDS.length]}${at % 11 === 0 ? ".\n" : " "}`;
  return text;
}

function addTurn(messages: object[], name: string, args: string, content: string | null): void {
  const id = `call_${messages.length}`;
  const tool_calls = [{ id, type: "function", function: { name, arguments: args } }];
  messages.push({ role: "assistant", content, tool_calls }, { role: "tool", tool_call_id: id, content: mail() });
}

/** The Chat messages of a conversation that has read about this many bytes of mail. */
export function historyOf(bytes: number): object[] {
  const messages: object[] = [{ role: "user", content: "Summarise my mail for ann@example.com" }];
  for (let read = 0; read < bytes; read += RESULT_BYTES + 220) addTurn(messages, "read_email", "{}", null);
  return messages;
}

/** Adds the answer that model.mjs gives, and a new result of 2 KB. */
export function goOn(messages: object[]): void {
  addTurn(messages, "send_email", SENT, ANSWER);
}
