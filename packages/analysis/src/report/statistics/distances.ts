import { countOf } from "../../../../core/src/index.js";
import type { Summary } from "../../statistics/summary.js";
import { number } from "../format.js";
import { type Html, html } from "../html.js";
import { distancePlot } from "./distance-plot.js";
import { gapHistogram } from "./gap-histogram.js";

/** The summary's `joint` distribution rounds any distance above this. */
const LONGEST_EXACT = 127;

export function distances({ full, pairs }: Summary): Html {
  const rounded = full.distributions.joint.some(([sequence]) => sequence > LONGEST_EXACT);
  return html`<div class="columns">
<section id="distances"><h3>Sequence against influence distance</h3>
<p class="note">Below the diagonal, a source is closer to a sink than it looks. A larger dot is more pairs.
${rounded && `Distances above ${LONGEST_EXACT} are rounded here, so a small gap may not show.`}</p>
${distancePlot(full.distributions.joint)}</section>
<section id="gaps"><h3>The gap</h3>
<p class="note">The hops that shortcuts save. There is a gap in ${number(full.decoupled)} of ${countOf(pairs, "pair")}.</p>
${gapHistogram(full.distributions.gap)}</section>
</div>`;
}
