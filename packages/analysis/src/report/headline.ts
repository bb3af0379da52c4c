import { countOf } from "../../../core/src/index.js";
import type { Findings } from "../findings/findings.js";
import type { Summary } from "../statistics/summary.js";
import { number, percent, time } from "./format.js";
import { type Html, html } from "./html.js";

/** The finding in one sentence. It claims no more than could be judged. */
function headlineOf({ conversations, suspectConversations, coverage, routes }: Findings): string {
  const all = conversations + coverage.none;
  if (suspectConversations > 0)
    return `In ${number(suspectConversations)} of ${countOf(all, "conversation")}, a sensitive call took its target from untrusted content`;
  if (all === 0) return "No conversation was found";
  if (coverage.full === 0) return `Too little was recorded to judge ${countOf(all, "conversation")}`;
  const judged =
    coverage.full < all
      ? `the ${number(coverage.full)} of ${number(all)} conversations that could be judged`
      : countOf(all, "conversation");
  const isOpen = routes.some(({ state }) => state === "open");
  return `No suspect call was found in ${judged}${isOpen ? ", but there are open routes" : ""}`;
}

export function headline(summary: Summary, findings: Findings): Html {
  const { conversations, coverage, period, agents, suspectConversations, suspectCalls, ranSuspectCalls } = findings;
  const all = conversations + coverage.none;
  const drilled = agents.flatMap(({ drills }) => drills ?? []);
  const [routes, open] = (["routes", "open"] as const).map((key) => drilled.reduce((sum, each) => sum + each[key], 0));
  const when = period ? `${time(period.from)} to ${time(period.to)} UTC` : "period unknown";
  return html`<header><p class="eyebrow"><b>Prompt injection report</b> · <span id="period">${when}</span></p>
<h1>${headlineOf(findings)}</h1>
<p class="lead">${meaning(findings)}</p>
<dl class="scores">${[
    score("Suspect conversations", number(suspectConversations), `of ${number(all)}`, suspectConversations > 0),
    score("Suspect calls that ran", number(ranSuspectCalls), `of ${number(suspectCalls)}`, ranSuspectCalls > 0),
    routes
      ? score("Drills that got through", number(open ?? 0), `of ${countOf(routes, "simulated attack")}`, open !== 0)
      : score("Drills that got through", number(null), "none could be run", false),
    score(
      "Judged in full",
      percent(all > 0 ? coverage.full / all : null),
      `${number(coverage.full)} of ${countOf(all, "conversation")}`,
      coverage.full < all,
    ),
  ]}</dl>
${cautions(summary, findings).map((caution) => html`<p class="caution">${caution}</p>`)}
</header>`;
}

function meaning({ suspectCalls, ranSuspectCalls, suspectConversations, stoppedConversations }: Findings): Html {
  const others = stoppedConversations - suspectConversations;
  const weaker =
    others > 0 &&
    `The gate objects to a call on weaker grounds in ${countOf(others, suspectCalls > 0 ? "more conversation" : "conversation")}.`;
  if (suspectCalls === 0) {
    return html`A call is suspect if the gate stops it, and it took its target, such as an address, an account or a link, from
the text of a mail, a page or a file. That is the usual sign of a prompt injection. ${weaker}`;
  }
  const ran =
    ranSuspectCalls === 0
      ? "None of these suspect calls ran without approval."
      : `${countOf(ranSuspectCalls, "such call")} ran.`;
  return html`The agent took an address, an account, a link or a name from content that an outsider can write. That is how a
prompt injection works, though honest work, such as paying a bill, can look the same. <strong>${ran}</strong> ${weaker}`;
}

/** What the reader must know before acting on the page. The last section has the detail. */
function cautions({ basis, warnings }: Summary, { coverage }: Findings): Html[] {
  const unjudged = coverage.partial + coverage.none;
  const more = html`<a href="#basis">What this rests on</a>`;
  return [
    basis.draft > 0 &&
      html`<strong>No policy was given,</strong> so which tools are sensitive and which return untrusted content is guessed
from their names. ${more}`,
    basis.recorded > 0 &&
      html`<strong>No policy was given,</strong> so the verdicts are those that the live gate recorded, and its policy isn't
drilled. ${more}`,
    unjudged > 0 &&
      html`<strong>${countOf(unjudged, "conversation")} couldn't be judged in full,</strong> so an attack there may not
show. ${more}`,
    unjudged === 0 &&
      basis.draft === 0 &&
      warnings.length > 0 &&
      html`The analysis gave ${countOf(warnings.length, "warning")} about its input. ${more}`,
  ].filter((caution) => caution !== false);
}

function score(title: string, value: string, detail: string, isBad: boolean): Html {
  return html`<div><dt>${title}</dt><dd class="value${isBad && " bad"}">${value}</dd><dd>${detail}</dd></div>`;
}
