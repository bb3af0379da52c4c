import { dump } from "js-yaml";
import { alertRules } from "./alerts.js";
import { dashboard } from "./dashboard.js";
import { jaegerUi } from "./jaeger-ui.js";

/** The service of `spangate demo`. */
const EXAMPLE_SERVICE = "spangate-demo";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The text of each generated file, by its path in dashboards/. `services` are those that links to Jaeger search. */
export function generatedFiles([first = EXAMPLE_SERVICE, ...others]: readonly string[] = []): Record<string, string> {
  return {
    "grafana/spangate.json": json(dashboard(first)),
    "jaeger/ui-config.json": json(jaegerUi([first, ...others])),
    "prometheus/alerts.yaml": `# Generated from dashboards/src/alerts.ts by \`npm run dashboards\`.\n${dump(alertRules(), { lineWidth: -1 })}`,
  };
}
