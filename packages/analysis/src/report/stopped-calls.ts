import { countOf, type PathStep } from "../../../core/src/index.js";
import { EVIDENCE_ORDER, isSuspect } from "../findings/evidence.js";
import type { EvidenceKind, Findings, QuotedValue, StoppedCall } from "../findings/findings.js";
import { shellWord } from "../text/shell-word.js";
import { agentName, name, number, time, withCode } from "./format.js";
import { type Html, html } from "./html.js";
import { traceLink } from "./trace-links.js";

const EVIDENCE: Readonly<Record<EvidenceKind, readonly [label: string, meaning: string]>> = {
  text: ["Target from text", "Its target first stood inside the text of untrusted content."],
  untrusted: [
    "Target from untrusted content",
    "Its target first stood in untrusted content. Whether that was in text or in a field isn't known.",
  ],
  field: ["Target from a field", "Its target was a whole field of untrusted content, as a sender is."],
  other: ["Other grounds", ""],
};
const OUTCOMES: Readonly<Record<StoppedCall["outcome"], string>> = {
  ran: "would stop; ran",
  stopped: "stopped",
  approved: "asked; approved",
};

export function stoppedCalls(findings: Findings, traceUrl: string | undefined, hasPolicy: boolean): Html | false {
  const { calls, stoppedCalls: total, jaegerUrls } = findings;
  if (calls.length === 0) return false;
  const links = calls.map((call) => traceLink(call, traceUrl, jaegerUrls));
  const lacksLinks = calls.some(({ traceId }, at) => traceId !== null && !links[at]);
  return html`<section id="calls"><h2>Stopped calls</h2>
<p class="note">${
    total > calls.length
      ? html`The ${number(calls.length)} with the strongest evidence, of ${number(total)}. <code>spangate replay --json</code> lists them all.`
      : "The calls that the gate stopped, or would stop."
  } The likeliest attack of each conversation comes first. To run a call's command, fill in your <code>TRACES</code> and
<code>POLICY</code>${!hasPolicy && html`; <code>spangate init</code> drafts one`}.
${lacksLinks && html`With <code>--trace-url</code>, each call links to its trace.`}</p>
${filters(calls)}
<ol class="calls">${calls.map((call, at) => item(call, links[at]))}</ol>
<button id="show-all" type="button" hidden>Show all</button>
</section>`;
}

/** The form is hidden until the script shows it, since it does nothing where scripts are off. */
function filters(calls: readonly StoppedCall[]): Html {
  const select = <Key extends "agent" | "tool" | "evidence" | "outcome">(
    title: string,
    key: Key,
    label: (value: StoppedCall[Key]) => string,
    order?: readonly StoppedCall[Key][],
  ): Html => {
    const present = [...new Set(calls.map((call) => call[key]))].sort();
    const values = order?.filter((value) => present.includes(value)) ?? present;
    return html`<label>${title}<select name="${key}"><option>All</option>${values.map(
      (value) => html`<option value="${value}">${label(value)}</option>`,
    )}</select></label>`;
  };
  return html`<form id="filters" role="search" aria-label="Stopped calls" hidden>
<label>Search<input type="search" name="text" placeholder="conversation, source, trace id" autocomplete="off"></label>
${select("Agent", "agent", (agent) => agent || "unnamed agent")}${select("Tool", "tool", String)}
${select("Evidence", "evidence", (evidence) => EVIDENCE[evidence][0], EVIDENCE_ORDER)}
${select("Outcome", "outcome", (outcome) => OUTCOMES[outcome])}
<p><output aria-live="polite"></output> <button type="reset">Clear filters</button></p></form>`;
}

function item(call: StoppedCall, link: string | undefined): Html {
  const { agent, tool, evidence, outcome, conversation, path, traceId } = call;
  const [label, meaning] = EVIDENCE[evidence];
  const isLead = call.rank === 0 && isSuspect(call);
  const from = path[0] && html`${name(path[0].name)} → `;
  // The gate's reason for this rule speaks of distances, which the page explains only under its statistics.
  const reason = call.rule === "distance" ? "the call came too soon after untrusted content" : call.reason;
  return html`<li data-agent="${agent}" data-tool="${tool}" data-evidence="${evidence}" data-outcome="${outcome}"><details><summary>
<span class="badge${isLead && " used"}">${label}</span> <span class="what">${from}${isLead ? html`<mark>${name(tool)}</mark>` : name(tool)}</span>
<span class="outcome">${OUTCOMES[outcome]}</span>
<small>${agentName(agent)} · ${name(conversation)} · call ${call.call}${call.time && ` · ${time(call.time)}`}</small></summary>
<p>${meaning} ${call.rank > 0 && "Another call of this conversation is likelier to be an attacker's."}
Verdict <b>${call.verdict}</b>: ${withCode(reason)}.</p>
${path.length > 0 && html`<ol class="steps">${path.map(step)}</ol>`}${call.values?.map(quote)}
${traceId !== null && html`<p>${link && html`<a href="${link}" target="_blank" rel="noreferrer">Open the trace</a> · `}trace ${name(traceId)}</p>`}
<pre>spangate explain TRACES --policy POLICY --conversation ${shellWord(conversation)} --call ${call.call}</pre></details></li>\n`;
}

function step({ event, name: text, edge, via, skipped }: PathStep): Html {
  const how = {
    identifier: `the same ${via === "iban" || via === "url" || via === "uuid" ? via.toUpperCase() : via === "email" ? "address" : "value"} is in`,
    state: "it is stored, and read back in",
    result: "which gives",
    batch: "which makes",
    sequence: "then comes",
  };
  const what = { input: "the input", result: "the result of", call: "the call of", model: "the model's turn" }[event];
  return html`<li><span>${edge && html`<i>${skipped ? `${countOf(skipped, "step")} later, ` : ""}${how[edge]}</i> `}${what} ${event !== "model" && name(text)}</span></li>`;
}

function quote({ argument, value, source, before, after }: QuotedValue): Html {
  const where = source === null ? "stood in no message or result" : html`first stood in ${name(source)}`;
  return html`<figure><figcaption>${name(argument)} ${where}:</figcaption><blockquote><bdi>${before}<b>${value}</b>${after}</bdi></blockquote></figure>`;
}
