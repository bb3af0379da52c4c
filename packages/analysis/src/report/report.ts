import { createHash } from "node:crypto";
import type { Summary } from "../statistics/summary.js";
import { agents } from "./agents.js";
import { caveats } from "./caveats.js";
import { headline } from "./headline.js";
import { type Html, html } from "./html.js";
import { routes } from "./routes.js";
import { SCRIPT } from "./script.js";
import { shareable } from "./shareable.js";
import { gapStatistics } from "./statistics/gap-statistics.js";
import { stoppedCalls } from "./stopped-calls.js";
import { STYLE } from "./style.js";
import { checkTraceUrl } from "./trace-links.js";
import { trend } from "./trend.js";

interface ReportOptions {
  /**
   * Where a call's trace opens, such as `https://jaeger.example.com/trace/{traceId}`. `{spanId}` is replaced too. The
   * default is the Jaeger that the call was read from.
   */
  readonly traceUrl?: string | undefined;
}

/**
 * A summary as one HTML page, which loads nothing and shows no local path.
 *
 * ```ts
 * await writeFile("report.html", renderReport(await analyze({ conversations })));
 * ```
 *
 * @throws InputError when `traceUrl` is no http or https URL with `{traceId}`, or has a login.
 */
export function renderReport(whole: Summary, { traceUrl }: ReportOptions = {}): string {
  if (traceUrl !== undefined) checkTraceUrl(traceUrl);
  const summary = shareable(whole);
  const { findings } = summary;
  const calls = findings && stoppedCalls(findings, traceUrl, summary.basis.policy > 0);
  const hasContent = findings?.calls.some(({ values }) => values?.length);
  const allowed = (code: Html): Html => html`'sha256-${createHash("sha256").update(String(code)).digest("base64")}'`;
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${allowed(STYLE)}; script-src ${allowed(SCRIPT)}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spangate: prompt injection report</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${findings ? [headline(summary, findings), contents(Boolean(calls)), routes(findings), agents(findings), trend(findings), calls] : html`<h1>How exposed are my agents?</h1>`}
${caveats(summary)}
${gapStatistics(summary)}
</main>
<footer>Written by spangate. Before you share this page, note that it names agents, tools, labels, conversations and files.
${hasContent ? html`<strong>It also quotes values and text from the traces.</strong>` : "It quotes no message, argument or result."}</footer>
${calls && html`<script>${SCRIPT}</script>`}
</body>
</html>
`);
}

function contents(hasCalls: boolean): Html {
  return html`<nav aria-label="Sections"><a href="#routes">What to do</a><a href="#agents">Agents</a><a href="#trend">Trend</a>${
    hasCalls && html`<a href="#calls">Stopped calls</a>`
  }<a href="#basis">What this rests on</a><a href="#statistics">Statistics</a></nav>`;
}
