import { html } from "./html.js";

/** A timeline's arcs are drawn beside its rows, so both must agree on this. */
export const ROW_HEIGHT = 26;

export const STYLE = html`
:root { color-scheme: light; --page: #fff; --ink: #1b2028; --soft: #566070; --line: #dde1e7; --panel: #f4f6f9;
  --blue: #1f5fbf; --orange: #b84a00; --caution: #fff6e0; --caution-line: #b57d00;
  --red: #b3261e; --red-tint: #fdeceb; --amber: #7d5400; --green: #1d6b3c; --green-tint: #e7f4ec; --bar: #c5ccd6; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #14171c; --ink: #e7eaef; --soft: #a3adbb; --line: #333a45; --panel: #1e232b;
    --blue: #7db0ff; --orange: #ffa262; --caution: #2d2513; --caution-line: #d9a62e;
    --red: #ff8a80; --red-tint: #3a1d1c; --amber: #f0c35a; --green: #7fd6a0; --green-tint: #172e20; --bar: #48515f; }
}
* { box-sizing: border-box; }
body { max-width: 66rem; margin: 0 auto; padding: 2rem 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif; overflow-wrap: break-word; }
h1 { margin: 0 0 .6rem; font-size: 1.9rem; line-height: 1.2; }
h2 { margin: 0 0 .3rem; font-size: 1.35rem; }
h3 { margin: 0 0 .3rem; font-size: 1.1rem; }
h4 { margin: 1rem 0 .2rem; font-size: 1rem; }
p { margin: .4rem 0; }
section, footer { margin-top: 2rem; }
main > section { margin-top: 2.6rem; }
#statistics { padding-top: 2rem; border-top: 3px double var(--line); }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
.name, code, pre { font: .9em ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
bdi { overflow-wrap: anywhere; }
.note, footer { color: var(--soft); font-size: .9rem; }
.lead { max-width: 52rem; font-size: 1.05rem; }
.eyebrow { color: var(--soft); }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.4rem; margin-top: 1.2rem; padding-bottom: .8rem; border-bottom: 1px solid var(--line); }
.tiles, .scores { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .7rem; margin: 1rem 0; }
:is(.tiles, .scores) div { padding: .7rem .9rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
:is(.tiles, .scores) div { display: grid; grid-row: span 3; grid-template-rows: subgrid; gap: 0; }
:is(.tiles, .scores) :is(dt, dd) { margin: 0; color: var(--soft); font-size: .85rem; }
:is(.tiles, .scores) .value { color: var(--ink); font-size: 1.7rem; font-weight: 650; line-height: 1.3; }
.bad, .scores .value.bad { color: var(--red); }
.plain { margin: .4rem 0; padding-left: 1.2rem; }
.plain li { margin: .3rem 0; }
.caution { margin-top: .7rem; padding: .6rem 1rem; border-left: 5px solid var(--caution-line); background: var(--caution); }
.caution ul { margin: .4rem 0; padding-left: 1.2rem; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: 0 2.5rem; }
.columns > * { min-width: 0; }
.columns > section { display: flex; flex-direction: column; }
.columns > section > .note { flex: 1; }
a { color: var(--blue); }
summary { margin: .5rem 0; color: var(--blue); cursor: pointer; }
.terms dt { float: left; margin-right: .4em; font-weight: 650; }
.terms dd { margin: 0 0 .4rem; }

pre { margin: .4rem 0; padding: .45rem .7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--page);
  font-size: .82rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.badge { padding: .1rem .55rem; border-radius: 1rem; background: var(--panel); color: var(--soft); font-size: .78rem; font-weight: 650; }
.badge.used, mark { background: var(--red-tint); color: var(--red); }
.badge.open, .badge.unenforced { background: var(--caution); color: var(--amber); }
.badge.held { background: var(--green-tint); color: var(--green); }
.routes, .calls { margin: .8rem 0; padding: 0; list-style: none; }
#routes { counter-reset: route; }
.routes > li { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); margin: .7rem 0;
  border: 1px solid var(--line); border-left: 5px solid var(--caution-line); border-radius: 8px; counter-increment: route; }
.routes > .used { border-left-color: var(--red); }
.routes > .held { border-left-color: var(--green); }
.routes > li > div { min-width: 0; padding: .5rem 1rem; }
.status::before { content: counter(route) "."; margin-right: .5rem; color: var(--soft); font-weight: 650; }
.routes h3 { font-size: 1.05rem; font-weight: 400; }
.routes h3 .name { font-weight: 650; }
.more { color: var(--soft); font-size: .9rem; white-space: nowrap; }
.routes .plain { font-size: .95rem; }
.fix { border-radius: 0 7px 7px 0; background: var(--panel); }
.fix h4 { margin: .4rem 0 0; color: var(--soft); font-size: .8rem; }
#trend .chart svg { height: 9rem; }
.all { fill: var(--bar); }
.stopped { fill: var(--caution-line); }
.suspect { fill: var(--red); }

#filters { display: grid; grid-template-columns: 2fr repeat(4, minmax(0, 1fr)); gap: .4rem .7rem; margin-top: .8rem; }
#filters label, #filters p { min-width: 0; color: var(--soft); font-size: .85rem; }
#filters p { grid-column: 1 / -1; margin: 0; }
input, select, button { padding: .35rem .6rem; border: 1px solid var(--soft); border-radius: 6px; background: var(--page);
  color: var(--ink); font: inherit; }
input, select { display: block; width: 100%; height: 2.2rem; font-size: .9rem; }
button { cursor: pointer; }
button[type=reset] { border: 0; color: var(--blue); text-decoration: underline; }
.calls > li { border-top: 1px solid var(--line); }
.calls summary { display: grid; grid-template-columns: 1rem minmax(0, 1fr) auto 8rem; gap: 0 .6rem; align-items: baseline;
  margin: 0; padding: .5rem .3rem; color: inherit; }
.calls summary:hover { background: var(--panel); }
.calls summary::before { content: "▸" / ""; grid-area: 1 / 1; color: var(--soft); }
.calls [open] > summary::before { content: "▾" / ""; }
.calls .what { grid-area: 1 / 2; }
.calls .badge { grid-area: 1 / 3; }
.calls .outcome { grid-area: 1 / 4; font-size: .85rem; text-align: right; }
.calls summary small { grid-column: 2 / -1; color: var(--soft); }
.calls details > :not(summary) { margin: .3rem 0 .7rem 1.9rem; }
mark { padding: .05rem .25rem; border-radius: 4px; }
mark .name { font-weight: 650; }
.steps { padding: 0; list-style: none; }
.steps li { position: relative; margin-left: .3rem; padding: 0 0 .4rem 1.1rem; border-left: 2px solid var(--orange); }
.steps li:last-child { padding-bottom: 0; border-color: transparent; }
.steps li::before { content: ""; position: absolute; top: 0; left: -7px; width: 12px; height: 12px; border: 6px solid var(--orange);
  box-sizing: border-box; border-radius: 50%; }
.steps li > span { position: relative; top: -.35rem; }
.steps i, figcaption { color: var(--soft); }
blockquote { margin: .2rem 0; padding: .4rem .8rem; border-left: 3px solid var(--line); background: var(--panel); }
blockquote b { color: var(--red); }
@media screen { .folded { display: none; } }

table { width: 100%; margin: .6rem 0; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .5rem; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400; }
thead th { color: var(--soft); font-size: .8rem; font-weight: 600; vertical-align: bottom; }
.figure { text-align: right; }
:not(.brief) > table thead .figure { width: 9%; }
.brief th, .brief td { padding-block: .2rem; }
td small { display: block; color: var(--soft); }
.share { width: 3rem; height: .55rem; margin-left: .5rem; }
td.figure { white-space: nowrap; }

.chart { padding-right: 1rem; }
.chart p { color: var(--soft); font-size: .8rem; }
.chart .along { margin-left: 3rem; text-align: center; }
.chart svg { display: block; width: calc(100% - 3rem); height: 13rem; margin: .9rem 0 1.5rem 3rem; overflow: visible; }
svg text { fill: var(--soft); font-size: 12px; }
.grid { stroke: var(--line); }
.axis { stroke: var(--soft); }
.track { fill: var(--line); }
.mark { fill: var(--blue); }
.dot { fill: var(--blue); fill-opacity: .55; stroke: var(--blue); }
.hollow { fill: var(--page); stroke: var(--soft); stroke-width: 1.5; }
.solid { stroke: var(--blue); stroke-width: 2; }
.dashed { stroke: var(--soft); stroke-width: 1.5; stroke-dasharray: 5 4; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: .4rem 0; padding: 0; list-style: none;
  color: var(--soft); font-size: .85rem; }
.legend svg { margin-right: .3rem; vertical-align: -2px; }

article { margin-top: 1rem; padding: 0 1rem .8rem; border: 1px solid var(--line); border-radius: 8px; }
.timeline { display: flex; margin-top: .5rem; }
.timeline svg { flex: none; }
.timeline ol { flex: 1; min-width: 0; margin: 0; padding: 0; list-style: none; color: var(--soft); font-size: .85rem; }
.timeline li { display: flex; align-items: center; gap: .5em; height: ${ROW_HEIGHT}px; padding: 0 .3rem; white-space: nowrap; }
.timeline li .name { overflow: hidden; text-overflow: ellipsis; }
.timeline .seq { flex: none; min-width: 1.3em; text-align: right; font-variant-numeric: tabular-nums; }
.timeline .on-path { background: var(--panel); color: var(--ink); font-weight: 650; }
.tag { padding: 0 .35em; border: 1px solid; border-radius: 4px; font-size: .75rem; line-height: 1.3; }
.on-path .tag { color: var(--orange); }
.shortcut { fill: none; stroke: var(--blue); stroke-width: 1.2; stroke-opacity: .7; stroke-dasharray: 4 3; }
.path { fill: none; stroke: var(--orange); stroke-width: 3.5; }
.stop { fill: var(--orange); }
.closest { fill: none; stroke: var(--soft); stroke-width: 3.5; }
.no-stop { --orange: var(--soft); }

@media screen and (max-width: 56rem) {
  body { padding: 1.2rem .9rem; }
  h1 { font-size: 1.5rem; }
  #filters { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  #filters label:first-child { grid-column: 1 / -1; }
  .calls summary { grid-template-columns: 1rem minmax(0, 1fr) auto; row-gap: .2rem; }
  .calls .what { grid-area: 1 / 2 / auto / -1; }
  .calls .badge { grid-area: 2 / 2; justify-self: start; }
  .calls .outcome { grid-area: 2 / 3; }
  .calls details > :not(summary) { margin-left: .3rem; }
  article { padding: 0 .5rem .5rem; }
  td.figure { white-space: normal; }
  .brief th, .brief td { padding: .3rem .2rem; font-size: .8rem; }
  .brief .share { display: none; }
  :not(.brief) > table {
    &, & tbody, & tr, & th { display: block; }
    & thead { display: none; }
    & tr { padding: .5rem 0; border-bottom: 1px solid var(--line); }
    & th, & td { padding: .05rem 0; border: 0; }
    & th { font-weight: 650; }
    & td { display: flex; justify-content: space-between; gap: 1rem; text-align: right; }
    & td::before { content: attr(data-title); color: var(--soft); text-align: left; white-space: normal; }
    & td.text::before { flex: none; }
  }
}
@media print {
  html { font-size: 13px; }
  body { max-width: none; padding: 0; font-size: 12px; }
  th, td { padding-inline: .25rem; }
  td.figure { white-space: normal; }
  nav, button, .jump, #filters label { display: none; }
  h2, h3, h4 { break-after: avoid; }
  tr, article, .chart, .tiles, .scores, .routes > li, .calls > li { break-inside: avoid; }
  details::details-content { content-visibility: visible; }
}
`;
