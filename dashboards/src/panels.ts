import * as bargauge from "@grafana/grafana-foundation-sdk/bargauge";
import * as common from "@grafana/grafana-foundation-sdk/common";
import { FieldColorBuilder, FieldColorModeId } from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder, PromQueryFormat } from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as table from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";
import { rowLinks, SEARCH_COLUMNS, withSearchColumns } from "./trace-links.js";

export const PROMETHEUS = { type: "prometheus", uid: `\${prometheus}` };

const query = (expression: string, refId = "A"): DataqueryBuilder =>
  new DataqueryBuilder().datasource(PROMETHEUS).refId(refId).expr(expression);
const lastValue = () => new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]);
const blue = () => new FieldColorBuilder().mode(FieldColorModeId.Fixed).fixedColor("blue");

export function figure(title: string, expression: string): stat.PanelBuilder {
  return new stat.PanelBuilder()
    .title(title)
    .datasource(PROMETHEUS)
    .withTarget(query(expression).instant())
    .reduceOptions(lastValue())
    .colorScheme(blue())
    .span(3)
    .height(4);
}

export function percentage(title: string, share: string): stat.PanelBuilder {
  return figure(title, share).unit("percentunit").decimals(1);
}

export function tally(title: string, expression: string): stat.PanelBuilder {
  return figure(title, `${expression} or vector(0)`).decimals(0);
}

/** The heatmap format makes Grafana sort the buckets and take each one's own count out of the cumulative ones. */
export function distribution(title: string, buckets: string): bargauge.PanelBuilder {
  return new bargauge.PanelBuilder()
    .title(title)
    .description("Sinks in each bucket. A bucket is named by its upper bound, in hops.")
    .datasource(PROMETHEUS)
    .withTarget(query(buckets).instant().format(PromQueryFormat.Heatmap).legendFormat("{{le}}"))
    .reduceOptions(lastValue())
    .orientation(common.VizOrientation.Vertical)
    .colorScheme(blue())
    .min(0)
    .decimals(0)
    .span(8)
    .height(8);
}

/** `series` maps each legend to its query. */
export function overTime(title: string, series: Readonly<Record<string, string>>): timeseries.PanelBuilder {
  const targets = Object.entries(series).map(([legend, expression], index) =>
    query(expression, String.fromCharCode(65 + index))
      .range()
      .legendFormat(legend),
  );
  return new timeseries.PanelBuilder()
    .title(title)
    .datasource(PROMETHEUS)
    .targets(targets)
    .interval("1m")
    .maxDataPoints(120)
    .legend(new common.VizLegendOptionsBuilder().showLegend(true).placement(common.LegendPlacement.Bottom))
    .showPoints(common.VisibilityMode.Always)
    .min(0)
    .span(12)
    .height(8);
}

export function countsOverTime(title: string, series: Readonly<Record<string, string>>): timeseries.PanelBuilder {
  return overTime(title, series)
    .drawStyle(common.GraphDrawStyle.Bars)
    .showPoints(common.VisibilityMode.Never)
    .fillOpacity(80)
    .stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal))
    .decimals(0);
}

export function callTable(title: string, counts: string): table.PanelBuilder {
  return tableOf(title, `${counts} > 0`);
}

/** `counts` must be by service, tool, verdict and rule. */
export function linkedCallTable(title: string, counts: string, enforced?: boolean): table.PanelBuilder {
  const panel = tableOf(title, withSearchColumns(`${counts} > 0`));
  // A transformation would take these columns away from the links too.
  for (const column of SEARCH_COLUMNS) panel.overrideByName(column, [{ id: "custom.hidden", value: true }]);
  return panel.overrideByName("tool", [{ id: "links", value: rowLinks(enforced).map((link) => link.build()) }]);
}

function tableOf(title: string, expression: string): table.PanelBuilder {
  return new table.PanelBuilder()
    .title(title)
    .datasource(PROMETHEUS)
    .withTarget(query(expression).instant().format(PromQueryFormat.Table))
    .withTransformation({
      id: "organize",
      options: {
        excludeByName: { Time: true },
        indexByName: { service: 0, tool: 1, verdict: 2, rule: 3 },
        renameByName: { Value: "calls" },
      },
    })
    .sortBy([new common.TableSortByFieldStateBuilder().displayName("calls").desc(true)])
    .decimals(0)
    .span(12)
    .height(8);
}
