import { countOf } from "../../../core/src/index.js";
import type { Findings, Route } from "../findings/findings.js";
import { agentName, names, number, withCode } from "./format.js";
import { type Html, html } from "./html.js";

const UNFOLDED = 5;
const STATES: Readonly<Record<Route["state"], string>> = {
  used: "Open and used",
  open: "Open",
  unenforced: "Not enforced",
  held: "Held",
};

export function routes({ routes: all, agents, calls }: Findings): Html {
  const item = (route: Route): Html =>
    card(
      route,
      route.stoppedCalls > 0 && calls.some(({ agent, tool }) => agent === route.agent && tool === route.tools[0]),
    );
  const rest = all.slice(UNFOLDED);
  const nothing = agents.some(({ drills }) => drills?.routes)
    ? "No call was stopped and no drill got through, so these traces show nothing to fix."
    : "No call was stopped, and no drill could be run, so these traces don't show whether a route is open.";
  return html`<section id="routes"><h2>What to do</h2>
<p class="note">${
    all.length === 0
      ? nothing
      : html`Each route leads from content that an outsider can write to a sensitive tool. Those on which a suspect call ran
come first, and then those on which a drill, a simulated attack, gets through. Add a fix's keys to your policy, and see what it
costs with <code>spangate policy check</code>.`
  }</p>
<ol class="routes">${all.slice(0, UNFOLDED).map(item)}</ol>
${
  rest.length > 0 &&
  html`<details><summary>${countOf(rest.length, "more route")}</summary><ol class="routes" start="${UNFOLDED + 1}">${rest.map(item)}</ol></details>`
}
</section>`;
}

function card(route: Route, hasCalls: boolean): Html {
  const { agent, state, tools, drills, fixes } = route;
  const sources = route.sources.length > 0 ? route.sources : drills.sources;
  const from = sources.length > 0 && html`${names(sources, 2)} <span role="img" aria-label="to">→</span> `;
  return html`<li class="${state}"><div><p class="status"><span class="badge ${state}">${STATES[state]}</span> ${agentName(agent)}</p>
<h3>${from}${names(tools, 2)}</h3>
<ul class="plain">${verdicts(route)}${drills.open > 0 && drilled(route)}</ul>
${hasCalls && html`<p class="jump"><a href="#calls" data-agent="${agent}" data-tool="${tools[0]}">See its calls</a></p>`}</div>
<div class="fix"><h4>Fix</h4>${fixes.map(
    ({ summary, yaml }) => html`<p>${withCode(summary)}</p>${yaml && html`<pre>${yaml.trimEnd()}</pre>`}`,
  )}</div></li>\n`;
}

function verdicts({ stoppedCalls, ranCalls, suspectCalls, ranSuspectCalls, arguments: args }: Route): Html {
  const others = stoppedCalls - suspectCalls;
  const by = args.length > 0 && html` in ${names(args, 3)}`;
  return html`${
    suspectCalls > 0 &&
    html`<li><b>${countOf(suspectCalls, "suspect call")}</b>, with the target${by}; ${ran(ranSuspectCalls, suspectCalls)}.</li>`
  }${others > 0 && html`<li>The gate objects to ${countOf(others, "call")} on weaker grounds; ${ran(ranCalls - ranSuspectCalls, others)}.</li>`}`;
}

function ran(count: number, of: number): string {
  if (of === 1) return count === 1 ? "it ran" : "it didn't run unapproved";
  return count === 0 ? "none ran unapproved" : count < of ? `${number(count)} ran` : "all ran";
}

function drilled({ drills: { open, sources, arguments: args }, allowedCalls }: Route): Html {
  const from = sources.length > 1 ? countOf(sources.length, "source") : names(sources, 1);
  return html`<li><b>${countOf(open, "drill")} got through</b>${args.length > 0 && html` by ${names(args, 3)}`}, from ${from}.</li>
${allowedCalls > 0 && html`<li>The gate allows ${countOf(allowedCalls, "call")} made after untrusted content.</li>`}`;
}
