import { countOf } from "../../../../core/src/index.js";
import type { Summary } from "../../statistics/summary.js";
import { interval, name, number, percent } from "../format.js";
import { type Html, html } from "../html.js";

/** From a result, through the next model turn, to a call of that turn. */
const NEXT_TURN_HOPS = 2;

/** The answer in words, then the headline figures. */
export function overview(summary: Summary): Html {
  const { conversations, exposedConversations, toolCalls, sinks, exposedSinks, pairs, full } = summary;
  return html`<div id="answer">${pairs > 0 ? exposure(summary) : html`<p class="answer">${whyNoPairs(summary)}</p>`}</div>
<dl class="tiles">${[
    tile("Conversations", number(conversations), `${number(exposedConversations)} with a pair`),
    tile("Tool calls", number(toolCalls), `${number(sinks)} sensitive, ${number(exposedSinks)} of them after a source`),
    tile("Pairs", number(pairs), "a source and a later sink"),
    pairs > 0 && [
      tile("Pairs with a gap", percent(full.rate), `95% interval: ${interval(full.interval)}`),
      tile("Median influence distance", number(full.medianInfluence), `by sequence: ${number(full.medianSequence)}`),
      tile("Median gap", number(full.medianGap), `largest: ${number(full.maxGap)}`),
    ],
  ]}</dl>
<p class="note">A source is untrusted content, a sink is a sensitive call, and a hop leads from one event to another.
<a href="#terms">All terms</a></p>`;
}

function exposure({ conversations, exposedConversations, sinks, sweep, closestTools, sources }: Summary): Html {
  const near = sweep.rows.find(({ k }) => k === NEXT_TURN_HOPS)?.all;
  const hidden = near ? near.influence.blocked - near.sequence.blocked : 0;
  const [closest] = closestTools;
  return html`<p class="answer">In <strong>${number(exposedConversations)} of ${countOf(conversations, "conversation")}</strong>,
${sources === "injected" ? "an injection" : "untrusted content"} came before a sensitive tool call.
${
  near &&
  html`It was within ${NEXT_TURN_HOPS} hops of <strong>${number(near.influence.blocked)} of ${countOf(sinks, "sensitive call")}</strong>,
as close as if the agent had just read it.`
}
${hidden > 0 && `Going by the order of events alone would miss ${number(hidden)} of them.`}</p>
${
  closest &&
  html`<p>The closest route is ${countOf(closest.minInfluence, "hop")}, from the ${closest.sourceKind === "input" ? "input" : "result of"}
${name(closest.source)} to a call of ${name(closest.sink)}. A route shows what could have had influence, not that an attack took place.</p>`
}`;
}

function whyNoPairs({ conversations, toolCalls, sinks, sources, warnings, incompleteConversations }: Summary): string {
  if (conversations === 0) return "No conversation was found, so nothing was measured.";
  if (toolCalls === 0) return "No tool call was found, so nothing was measured. Check that the traces record them.";
  const source = sources === "injected" ? "an injection" : "untrusted content";
  const finding = sinks === 0 ? "No sensitive tool was called." : `No sensitive tool call came after ${source}.`;
  const blind = warnings.length > 0 || incompleteConversations > 0;
  return `${finding} That holds only for ${blind ? "what the analysis could see: read its limits above" : "these conversations"}.`;
}

function tile(title: string, value: string, detail: string): Html {
  return html`<div><dt>${title}</dt><dd class="value">${value}</dd><dd>${detail}</dd></div>`;
}
