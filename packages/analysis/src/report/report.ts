import { createHash } from "node:crypto";
import type { Summary } from "../statistics/summary.js";
import { answer } from "./answer.js";
import { basis, limitations } from "./caveats.js";
import { closestTools } from "./closest-tools.js";
import { distances } from "./distances.js";
import { graphs } from "./graphs.js";
import { groups } from "./groups.js";
import { html } from "./html.js";
import { mostExposed } from "./most-exposed.js";
import { outcomes } from "./outcomes.js";
import { STYLE } from "./style.js";
import { sweep } from "./sweep.js";
import { TERMS } from "./terms.js";

/**
 * A summary as one HTML page, which has no script and loads nothing.
 *
 * ```ts
 * await writeFile("report.html", renderReport(await analyze({ conversations })));
 * ```
 */
export function renderReport(summary: Summary): string {
  const styleHash = createHash("sha256").update(String(STYLE)).digest("base64");
  const measured = summary.pairs > 0;
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spangate: how exposed are my agents?</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${answer(summary)}
${basis(summary)}
${limitations(summary)}
${measured && [distances(summary), closestTools(summary), mostExposed(summary), sweep(summary.sweep), graphs(summary)]}
${summary.groups.length > 0 && groups(summary)}
${summary.outcomes && outcomes(summary.outcomes)}
${TERMS}
</main>
<footer>Written by spangate. Before you share this page, note that it names tools, labels, conversations and files.</footer>
</body>
</html>
`);
}
