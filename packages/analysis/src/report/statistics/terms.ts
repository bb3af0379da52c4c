import { html } from "../html.js";

export const TERMS = html`<section id="terms"><h3>Terms</h3><dl class="terms">
<dt>Event:</dt><dd>an input, a model turn, a tool call or a tool's result.</dd>
<dt>Source:</dt><dd>an untrusted input or result, such as an email or a web page.</dd>
<dt>Sink:</dt><dd>a call of a sensitive tool, whether or not it ran.</dd>
<dt>Pair:</dt><dd>a source and a later sink in one conversation.</dd>
<dt>Sequence distance:</dt><dd>the hops from source to sink, one event after another.</dd>
<dt>Influence distance:</dt><dd>the hops when shortcuts count too, such as an address that both carry.</dd>
<dt>Gap:</dt><dd>their difference: how much closer the source is than the transcript makes it look.</dd>
</dl>
<p class="note">A long distance doesn't prove safety: a model can act on anything still in its context, and an injection
can lengthen a distance by asking for harmless calls first. Intervals for shares are Wilson's, at 95%. They treat pairs
and calls as independent, which those of one conversation are not, so they may be too narrow.</p>
</section>`;
