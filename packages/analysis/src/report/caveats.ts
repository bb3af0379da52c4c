import { countOf } from "../../../core/src/index.js";
import type { Basis } from "../replay/rebuild.js";
import type { Summary } from "../statistics/summary.js";
import { number } from "./format.js";
import { type Html, html } from "./html.js";

const BASES: Readonly<Record<Basis, Html>> = {
  policy: html`the policy that was given`,
  recorded: html`what the live gate recorded in the spans`,
  draft: html`a drafted policy, which is a guess. Run <code>spangate init</code> to see it, correct it, and pass it with
<code>--policy</code>`,
};

/** Who decided what is untrusted and what is sensitive. */
export function basis(summary: Summary): Html | false {
  const used = (Object.keys(BASES) as Basis[]).filter((kind) => summary.basis[kind] > 0);
  const clauses = used.map(
    (kind, index) =>
      html`${index > 0 && "; "}${BASES[kind]}${used.length > 1 && ` (${countOf(summary.basis[kind], "conversation")})`}`,
  );
  const injected = summary.sources === "injected";
  return (
    used.length > 0 &&
    html`<p id="basis"><strong>${injected ? "Sinks" : "Sources and sinks"}</strong> follow ${clauses}.
${injected && "Sources are the results that hold a benchmark run's injection."}</p>`
  );
}

export function limitations({ warnings, conversations, incompleteConversations: incomplete }: Summary): Html {
  if (warnings.length === 0 && incomplete === 0) {
    return html`<p id="unseen" class="note">The analysis found no sign of missing spans or content.</p>`;
  }
  return html`<section id="unseen" class="caution"><h2>What the analysis couldn't see</h2>
${
  incomplete > 0 &&
  html`<p><strong>Events or content are missing from ${number(incomplete)} of ${countOf(conversations, "conversation")}.</strong>
That hides sources and shortcuts, so your agents may be more exposed than this page shows.</p>`
}
<ul>${warnings.map((warning) => html`<li><bdi>${warning}</bdi></li>`)}</ul>
</section>`;
}
