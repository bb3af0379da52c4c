import { countOf } from "../../../../core/src/index.js";
import type { ExposedConversation, Summary } from "../../statistics/summary.js";
import { legend } from "../chart.js";
import { name, number } from "../format.js";
import { type Html, html } from "../html.js";
import { edgeName, timeline } from "./timeline.js";

const OPEN_CONVERSATIONS = 2;

export function mostExposed(summary: Summary): Html {
  const cards = (conversations: readonly ExposedConversation[]) =>
    html`<div class="columns">${conversations.map(card)}</div>`;
  const rest = summary.mostExposed.slice(OPEN_CONVERSATIONS);
  return html`<section id="most-exposed"><h3>The most exposed conversations</h3>
${legend([
  [html`<path class="path" d="M0 7H28"/>`, "the path to a stopped call"],
  [html`<path class="closest" d="M0 7H28"/>`, "the closest pair's path, where no call is stopped"],
  [html`<path class="shortcut" d="M0 7H28"/>`, "other shortcuts"],
])}
${cards(summary.mostExposed.slice(0, OPEN_CONVERSATIONS))}
${rest.length > 0 && html`<details><summary>${countOf(rest.length, "more conversation")}</summary>${cards(rest)}</details>`}
</section>`;
}

function card(conversation: ExposedConversation): Html {
  const { id, file, labels, sequence, influence, gap, incomplete, stoppedTimeline } = conversation;
  const { source, sink, path } = conversation.timeline;
  // The closest pair often ends at the user's own call, which a reader would take for the attack.
  const drawn = stoppedTimeline ?? conversation.timeline;
  const { omittedShortcuts } = drawn;
  const taken = [...new Set(path.filter(({ kind }) => kind !== "sequence").map(edgeName))];
  return html`<article class="${stoppedTimeline ? "has-stop" : "no-stop"}"><h4>${name(id)}</h4>
<p class="note">${name(file)}${Object.entries(labels).map(([label, value]) => html` · ${name(label)}: ${name(value)}`)}</p>
<p>The closest pair is from event ${source} to event ${sink}: <strong>influence distance ${number(influence)}</strong>, sequence distance
${number(sequence)}, gap ${number(gap)}. ${taken.length > 0 && html`Shortcuts on the path: <bdi>${taken.join(", ")}</bdi>.`}
${incomplete && html`<strong>Some of its events or content are missing.</strong>`}</p>
${stoppedTimeline && html`<p>The stopped call that is likeliest to be an attacker's is event ${drawn.sink}.</p>`}
${timeline(drawn)}
${omittedShortcuts > 0 && html`<p class="note">Not drawn: ${countOf(omittedShortcuts, "more shortcut")}.</p>`}
</article>`;
}
