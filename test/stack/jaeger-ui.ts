import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../support/chromium.js";
import { jaegerUi } from "../support/dashboards.js";
import { freePorts, PROGRAMS, startServer } from "./programs.js";

/**
 * Jaeger 1.31's UI in Chromium, with our JSON config for `service`. The stack's Jaeger is built without a UI, so this
 * one serves the page, and the page's API requests go to `jaegerUrl`.
 */
export async function openJaegerUi(jaegerUrl: string, service: string) {
  const folder = mkdtempSync(join(tmpdir(), "spangate-jaeger-ui-"));
  const config = join(folder, "ui-config.json");
  writeFileSync(config, JSON.stringify(jaegerUi(service, "ui-config.json")));
  const ports = await freePorts("query.http-server", "query.grpc-server", "admin.http");
  const url = `http://127.0.0.1:${ports["query.http-server"]}`;
  const addresses = Object.entries(ports).map(([name, port]) => `--${name}.host-port=127.0.0.1:${port}`);
  const server = await startServer([PROGRAMS.jaegerUi, `--query.ui-config=${config}`, ...addresses], {
    // It would otherwise trace its own queries.
    env: { SPAN_STORAGE_TYPE: "memory", JAEGER_DISABLED: "true" },
    readyUrl: url,
  });
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.route("**/*", async (route) => {
    const asked = route.request().url();
    if (!asked.startsWith(`${url}/`)) return route.abort();
    if (!asked.startsWith(`${url}/api/`)) return route.continue();
    const response = await fetch(asked.replace(url, jaegerUrl));
    return route.fulfill({ status: response.status, contentType: "application/json", body: await response.text() });
  });

  return {
    url,
    page,
    /** The ids of the traces on the search page, once it shows any. */
    async tracesListed(): Promise<string[]> {
      const links = page.locator('.ResultItem a[href*="/trace/"]');
      await links.first().waitFor();
      const targets = await links.evaluateAll((all) => all.map((link) => `${link.getAttribute("href")}`));
      return [...new Set(targets.map((target) => target.replace(/.*\//, "").padStart(32, "0")))].sort();
    },
    async close(): Promise<void> {
      await Promise.all([browser.close(), server.stop()]);
      rmSync(folder, { recursive: true });
    },
  };
}
