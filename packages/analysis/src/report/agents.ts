import type { Agent, Findings } from "../findings/findings.js";
import { agentName, number, percent } from "./format.js";
import { type Html, html } from "./html.js";
import { table } from "./table.js";

export function agents(findings: Findings): Html | false {
  const all = ({ conversations, coverage }: Agent): number => conversations + coverage.none;
  return (
    findings.agents.length > 0 &&
    html`<section id="agents"><h2>Agents</h2>
${table(findings.agents, [
  { title: "Agent", cell: ({ name }) => agentName(name) },
  { title: "Conversations", cell: (agent) => number(all(agent)) },
  { title: "Suspect", cell: ({ suspectConversations, conversations }) => count(suspectConversations, conversations) },
  {
    title: "With any stopped call",
    cell: (agent) => number(agent.conversations > 0 ? agent.stoppedConversations : null),
  },
  {
    title: "Suspect calls that ran",
    cell: ({ ranSuspectCalls, conversations }) => count(ranSuspectCalls, conversations),
  },
  {
    title: "Drills through",
    cell: ({ drills }) => (drills?.routes ? `${number(drills.open)} of ${number(drills.routes)}` : number(null)),
  },
  { title: "Judged in full", cell: (agent) => html`${percent(agent.coverage.full / all(agent))}${unjudged(agent)}` },
  { title: "Live gate", text: true, cell: gate },
])}
</section>`
  );
}

/** Shows a dash for an agent whose calls can't be seen, because a 0 would say that it is safe. */
function count(value: number, conversations: number): Html | string {
  return value > 0 ? html`<b class="bad">${number(value)}</b>` : number(conversations > 0 ? 0 : null);
}

function unjudged({ coverage: { partial, none } }: Agent): Html {
  return html`${partial > 0 && html`<small>${number(partial)} in part</small>`}${none > 0 && html`<small>${number(none)} not at all</small>`}`;
}

function gate({ gatedConversations, conversations }: Agent): string {
  if (gatedConversations === 0) return "none on record";
  return gatedConversations === conversations ? "yes" : `in ${number(gatedConversations)}`;
}
