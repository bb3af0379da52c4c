import { countOf } from "../../../../core/src/index.js";
import type { GroupFigures, Summary } from "../../statistics/summary.js";
import { interval, name, number, percent } from "../format.js";
import { type Html, html } from "../html.js";
import { share, table } from "../table.js";

const MOST_GROUPS = 200;

export function groups(summary: Summary): Html {
  const largest = new Set(summary.groups.toSorted((a, b) => b.pairs - a.pairs).slice(0, MOST_GROUPS));
  const omitted = summary.groups.length - largest.size;
  const joined = (parts: readonly Html[]) => parts.map((part, index) => html`${index > 0 && " / "}${part}`);
  const values = ({ labels }: GroupFigures) =>
    summary.by
      .map((label) => labels[label])
      .map((value) => (typeof value === "string" ? name(value) : html`<i>none</i>`));
  return html`<section id="groups"><h3>By ${joined(summary.by.map(name))}</h3>
${table(
  summary.groups.filter((group) => largest.has(group)),
  [
    { title: "Group", cell: (group) => joined(values(group)) },
    {
      title: "Conversations with a pair",
      cell: ({ exposedConversations, conversations, incompleteConversations: incomplete }) =>
        html`${number(exposedConversations)} of ${number(conversations)}${incomplete > 0 && html`<small>${number(incomplete)} incomplete</small>`}`,
    },
    { title: "Pairs", cell: ({ pairs }) => number(pairs) },
    {
      title: "With a gap (95% interval)",
      cell: ({ full }) => html`${share(full.rate)}<small>${interval(full.interval)}</small>`,
    },
    { title: "Conservative", cell: ({ conservative }) => percent(conservative.rate) },
    { title: "Median influence", cell: ({ full }) => number(full.medianInfluence) },
    { title: "Median gap", cell: ({ full }) => number(full.medianGap) },
  ],
)}
<p class="note">${omitted > 0 && `Left out: the ${countOf(omitted, "group")} with the fewest pairs.`}
<code>analyze --json</code> gives every figure of every group.</p>
</section>`;
}
