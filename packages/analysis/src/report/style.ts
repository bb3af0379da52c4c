import { html } from "./html.js";

/** A timeline's arcs are drawn beside its rows, so both must agree on this. */
export const ROW_HEIGHT = 26;

export const STYLE = html`
:root { color-scheme: light; --page: #fff; --ink: #1b2028; --soft: #566070; --line: #dde1e7; --panel: #f4f6f9;
  --blue: #1f5fbf; --orange: #b84a00; --caution: #fff6e0; --caution-line: #b57d00; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #14171c; --ink: #e7eaef; --soft: #a3adbb; --line: #333a45; --panel: #1e232b;
    --blue: #7db0ff; --orange: #ffa262; --caution: #2d2513; --caution-line: #d9a62e; }
}
* { box-sizing: border-box; }
body { max-width: 66rem; margin: 0 auto; padding: 2rem 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif; overflow-wrap: break-word; }
h1 { margin: 0 0 .6rem; font-size: 1.9rem; line-height: 1.2; }
h2 { margin: 0 0 .3rem; font-size: 1.2rem; }
h3 { margin: 1rem 0 .2rem; font-size: 1rem; }
p { margin: .4rem 0; }
section, footer { margin-top: 2rem; }
.name, code { font: .9em ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
bdi { overflow-wrap: anywhere; }
.note, footer { color: var(--soft); font-size: .9rem; }
.answer { font-size: 1.15rem; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .7rem; margin: 1rem 0; }
.tiles div { padding: .7rem .9rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
.tiles div { display: grid; grid-row: span 3; grid-template-rows: subgrid; gap: 0; }
.tiles dt, .tiles dd { margin: 0; color: var(--soft); font-size: .85rem; }
.tiles .value { color: var(--ink); font-size: 1.7rem; font-weight: 650; line-height: 1.3; }
.caution { margin-top: 1rem; padding: .8rem 1rem; border-left: 5px solid var(--caution-line); background: var(--caution); }
.caution ul { margin: .4rem 0; padding-left: 1.2rem; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: 0 2.5rem; }
.columns > * { min-width: 0; }
.columns > section { display: flex; flex-direction: column; }
.columns > section > .note { flex: 1; }
a { color: var(--blue); }
summary { margin: .5rem 0; color: var(--blue); cursor: pointer; }
.terms dt { float: left; margin-right: .4em; font-weight: 650; }
.terms dd { margin: 0 0 .4rem; }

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

@media screen and (max-width: 56rem) {
  body { padding: 1.2rem .9rem; }
  h1 { font-size: 1.5rem; }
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
  body { max-width: none; padding: 0; font-size: 12px; }
  th, td { padding-inline: .25rem; }
  td.figure { white-space: normal; }
  h2, h3 { break-after: avoid; }
  tr, article, .chart, .tiles { break-inside: avoid; }
  details::details-content { content-visibility: visible; }
}
`;
