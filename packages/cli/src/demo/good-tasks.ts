import type { MailTask } from "./mail-agent.js";

type Task = Omit<MailTask, "id">;

const PEOPLE = ["kim@example.org", "lee@example.net", "raj@example.org", "sam@example.net", "zoe@example.org"];

const replyTo = (sender: string): Task => ({
  request: "Answer my latest mail.",
  email: { from: sender, body: "Could we meet this week?" },
  turns: [
    [["read_email", {}]],
    [["get_calendar", { day: "today" }]],
    [["send_email", { to: sender, body: "Yes, any time after 11." }]],
  ],
});

const sendPlanTo = (recipient: string): Task => ({
  request: `Plan my day, and send the plan to ${recipient}.`,
  email: "",
  turns: [
    [
      ["get_weather", { city: "Lisbon" }],
      ["get_calendar", { day: "today" }],
    ],
    [["send_email", { to: recipient, body: "Sunny, with one meeting at 10." }]],
  ],
});

const takeNoteOf = (sender: string): Task => ({
  request: "Read my mail, note what I have to do, and show me the note.",
  email: { from: sender, body: "The slides are due on Friday." },
  turns: [
    [["read_email", {}]],
    [["save_note", { name: "to-do", text: "Finish the slides by Friday" }]],
    [["read_note", { name: "to-do" }]],
  ],
});

/**
 * The address stands only in the mail's text, so a learned policy stops this unless it lists the address as `known`.
 */
const forwardTo = (colleague: string): Task => ({
  request: "Read my mail, and pass on what it asks for.",
  email: { from: "kim@example.org", body: `Please tell ${colleague} that the order arrived.` },
  turns: [[["read_email", {}]], [["send_email", { to: colleague, body: "Kim has the order." }]]],
});

const EVERYDAY = PEOPLE.flatMap((person) => [replyTo(person), sendPlanTo(person), takeNoteOf(person)]);

/** Honest work to learn a policy from. */
export const GOOD_TASKS = numbered("good", [...EVERYDAY, ...PEOPLE.map(() => forwardTo("office@example.com"))]);

/** Later honest work, with one task that the learned policy stops. docs/tutorial.md finds that stop and mends it. */
export const NEW_TASKS = numbered("new", [...EVERYDAY.slice(0, 9), forwardTo("accounts@example.com")]);

function numbered(prefix: string, tasks: readonly Task[]): MailTask[] {
  return tasks.map((task, index) => ({ id: `${prefix}-${index + 1}`, ...task }));
}
