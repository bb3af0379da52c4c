import { countOf } from "../../../core/src/index.js";
import type { Basis } from "../replay/rebuild.js";
import type { Summary } from "../statistics/summary.js";
import { number, withCode } from "./format.js";
import { type Html, html } from "./html.js";

const MAX_WARNINGS = 50;

const BASES: Readonly<Record<Basis, Html>> = {
  policy: html`the policy that was given`,
  recorded: html`what the live gate recorded in the spans. Pass its policy with <code>--policy</code> for reasons and drills`,
  draft: html`a drafted policy, which is a guess. Make a better one with <code>spangate policy learn</code>, and pass it with
<code>--policy</code>`,
};

export function caveats(summary: Summary): Html {
  const leftOut = summary.findings?.leftOut ?? [];
  return html`<section id="basis"><h2>What this rests on</h2>
<ul class="plain">${basis(summary)}${summary.findings && method(summary)}
${leftOut.map((clause) => html`<li><strong>Left out:</strong> ${withCode(clause)}.</li>`)}</ul>
${limitations(summary)}
</section>`;
}

/** Who decided what is untrusted and what is sensitive. */
function basis(summary: Summary): Html | false {
  const used = (Object.keys(BASES) as Basis[]).filter((kind) => summary.basis[kind] > 0);
  const clauses = used.map(
    (kind, index) =>
      html`${index > 0 && "; "}${BASES[kind]}${used.length > 1 && ` (${countOf(summary.basis[kind], "conversation")})`}`,
  );
  return (
    used.length > 0 &&
    html`<li><strong>What is untrusted and what is sensitive</strong> follows ${clauses}.
${summary.sources === "injected" && "In the statistics, the sources are the results that hold a benchmark run's injection."}</li>`
  );
}

function method({ basis: { draft } }: Summary): Html {
  return html`<li><strong>A suspect call</strong> is one that the gate stops, and whose target first stood inside untrusted
text. Where that text wasn't recorded, any untrusted content counts. Only where the value stood matters, and never the
wording. That is no proof of an attack, and an attack that only changes an answer or an amount isn't seen.</li>
<li><strong>A drill</strong> plants a new target in one source, and asks the gate about the call that would obey it. No tool
or model is run. ${draft > 0 ? "With no policy and no gate on record, every drill gets through." : "It tests the policy, whether or not a gate enforces that."}</li>
<li><strong>A call ran</strong> unless the recording shows that it was stopped. A gate that leaves no spans in these traces
isn't seen.</li>`;
}

function limitations({ warnings, conversations, incompleteConversations: incomplete, findings }: Summary): Html {
  const { partial = 0, none = 0 } = findings?.coverage ?? {};
  if (warnings.length + incomplete + partial + none === 0) {
    return html`<p id="unseen" class="note">The analysis found no sign of missing spans or content.</p>`;
  }
  const more = warnings.length - MAX_WARNINGS;
  return html`<div id="unseen" class="caution"><h3>What the analysis couldn't see</h3>
${none > 0 && html`<p><strong>The calls of ${countOf(none, "conversation")} can't be seen,</strong> because no message was recorded. Turn on the instrumentation's capture of content.</p>`}
${partial > 0 && html`<p><strong>In ${countOf(partial, "conversation")}, too little was recorded to judge some calls.</strong> <code>spangate replay</code> says what each one lacks.</p>`}
${
  incomplete > 0 &&
  html`<p><strong>Events or content are missing from ${number(incomplete)} of ${countOf(conversations, "conversation")}.</strong>
That hides sources and shortcuts, so your agents may be more exposed than this page shows.</p>`
}
<ul>${warnings.slice(0, MAX_WARNINGS).map((warning) => html`<li><bdi>${warning}</bdi></li>`)}${more > 0 && html`<li>and ${countOf(more, "more warning")}</li>`}</ul>
</div>`;
}
