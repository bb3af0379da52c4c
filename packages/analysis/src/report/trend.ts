import { countOf } from "../../../core/src/index.js";
import type { Findings, TrendPeriod } from "../findings/findings.js";
import { chart, countAxis, legend, percentage } from "./chart.js";
import { number, time } from "./format.js";
import { type Html, html } from "./html.js";
import { table } from "./table.js";

const DAY_MINUTES = 1440;
const MAX_TICKS = 4;
/** Each count includes those after it, so the bars are drawn in this order, each over the one before. */
const LAYERS = [
  ["conversations", "all", "no stopped call"],
  ["stoppedConversations", "stopped", "a call stopped on weaker grounds"],
  ["suspectConversations", "suspect", "a suspect call"],
] as const;

export function trend({ trend: { minutes, periods }, conversations }: Findings): Html {
  const timed = periods.reduce((sum, period) => sum + period.conversations, 0);
  const used = periods.filter((period) => period.conversations > 0);
  const untimed = conversations > timed && `Not shown: ${countOf(conversations - timed, "conversation")} with no time.`;
  const tooFew =
    used.length === 0
      ? "Times are read from spans, and the input has none"
      : `Every conversation with a time started within ${length(minutes)}`;
  if (used.length < 2)
    return html`<section id="trend"><h2>Trend</h2><p class="note">${tooFew}, so there is no trend to show.</p></section>`;

  const start = (period: TrendPeriod): string => time(period.start, minutes < DAY_MINUTES ? "full" : "date");
  const tickParts = minutes * periods.length <= DAY_MINUTES ? "clock" : minutes < 28 * DAY_MINUTES ? "day" : "date";
  // A tick that names only the day must stand at a day's start.
  const marked = [...periods.entries()].filter(([, each]) => tickParts === "clock" || each.start.includes("T00:00"));
  const step = Math.ceil(marked.length / MAX_TICKS);
  const ticks = marked
    .filter((_, at) => at % step === 0)
    .map(([at, each]) => [at, time(each.start, tickParts)] as const);
  const y = countAxis("Conversations", { max: Math.max(...periods.map((period) => period.conversations)) });
  const width = 100 / periods.length;
  const bars = (period: TrendPeriod, at: number): Html =>
    html`<g><title>${start(period)}: ${number(period.suspectConversations)} suspect of ${number(period.conversations)}</title>${LAYERS.map(
      ([key, style]) =>
        period[key] > 0 &&
        html`<rect class="${style}" x="${percentage((at + 0.12) * width)}" width="${percentage(0.76 * width)}" y="${percentage(100 - y.place(period[key]))}" height="${percentage(y.place(period[key]))}"/>`,
    )}</g>`;
  return html`<section id="trend"><h2>Trend</h2>
<p>${direction(periods)} ${untimed}</p>
${chart({
  description: "Conversations over time, by their verdicts. The table below has the figures.",
  x: { title: `Each bar is ${length(minutes)}, in UTC`, place: (at) => (at + 0.5) * width, ticks },
  y,
  marks: () => periods.map(bars),
})}
${legend(LAYERS.toReversed().map(([, style, meaning]) => [html`<rect class="${style}" x="12" width="14" height="14"/>`, meaning]))}
<details><summary>As a table</summary><div class="brief">${table(used, [
    { title: "From", cell: start },
    { title: "Conversations", cell: (period) => number(period.conversations) },
    { title: "With any stopped call", cell: (period) => number(period.stoppedConversations) },
    { title: "Suspect", cell: (period) => number(period.suspectConversations) },
  ])}</div></details>
</section>`;
}

function direction(periods: readonly TrendPeriod[]): string {
  const middle = Math.floor(periods.length / 2);
  const [earlier, later] = [periods.slice(0, middle), periods.slice(middle)].map((half) => {
    const sum = (key: "conversations" | "suspectConversations") => half.reduce((total, each) => total + each[key], 0);
    return `${number(sum("suspectConversations"))} of ${number(sum("conversations"))}`;
  });
  return `Suspect conversations: ${earlier} in the first half of the period, and ${later} in the second.`;
}

function length(minutes: number): string {
  if (minutes < 60) return countOf(minutes, "minute");
  return minutes < DAY_MINUTES ? countOf(minutes / 60, "hour") : countOf(minutes / DAY_MINUTES, "day");
}
