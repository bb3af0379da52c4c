import type { Summary } from "../../statistics/summary.js";
import { type Html, html } from "../html.js";
import { closestTools } from "./closest-tools.js";
import { distances } from "./distances.js";
import { graphs } from "./graphs.js";
import { groups } from "./groups.js";
import { mostExposed } from "./most-exposed.js";
import { outcomes } from "./outcomes.js";
import { overview } from "./overview.js";
import { sweep } from "./sweep.js";
import { TERMS } from "./terms.js";

export function gapStatistics(summary: Summary): Html {
  return html`<section id="statistics"><h2>Gap statistics</h2>
<p class="note">How near untrusted content comes to sensitive calls. It comes near in honest work too, so these figures
don't tell an attack from the rest.</p>
${overview(summary)}
${summary.pairs > 0 && [distances(summary), closestTools(summary), mostExposed(summary), sweep(summary.sweep), graphs(summary)]}
${summary.groups.length > 0 && groups(summary)}
${summary.outcomes && outcomes(summary.outcomes)}
${TERMS}
</section>`;
}
