import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { BARE_ENV, PROGRAMS, ROOT, skipWithout } from "./programs.js";
import { CONFIG, skipWithoutServers } from "./stack.js";

const EXISTING = join(ROOT, "test/stack/existing-collector.yaml");
const text = (name: string) => readFileSync(join(CONFIG, name), "utf8");

/** Throws what the program printed, when it fails. */
function run(program: keyof typeof PROGRAMS, args: string[], env = {}): string {
  const options = { cwd: CONFIG, env: { ...BARE_ENV, ...env }, encoding: "utf8" } as const;
  const { status, stdout, stderr, error } = spawnSync(PROGRAMS[program], args, options);
  if (status !== 0) throw error ?? new Error(stdout + stderr);
  return stdout;
}

const validate = (program: "collector" | "jaeger", files: string[], env = {}) =>
  run(program, ["validate", ...files.map((file) => `--config=${file}`)], env);

describe.skipIf(skipWithoutServers)("with no variable set", () => {
  it.each([
    ["the complete config", ["collector.yaml"]],
    ["tail sampling", ["collector.yaml", "tail-sampling.yaml"]],
    ["the fragment", [EXISTING, "fragment.yaml"]],
  ])("the Collector accepts %s", (_, files) => {
    expect(() => validate("collector", files)).not.toThrow();
  });

  it("the Collector refuses the fragment alone", () => {
    expect(() => validate("collector", ["fragment.yaml"])).toThrow(/receiver/);
  });

  it("Jaeger and Prometheus accept theirs", () => {
    expect(() => validate("jaeger", ["jaeger.yaml"])).not.toThrow();
    expect(run("promtool", ["check", "config", "prometheus.yaml"])).toMatch(/\d+ rules found/);
  });
});

it("the fragment filters and exports as the complete config does", () => {
  const { service, ...components } = load(text("fragment.yaml"));
  const complete = load(text("collector.yaml"));
  expect(complete).toMatchObject(components);
  for (const [name, { processors = [], exporters }] of Object.entries(service.pipelines)) {
    expect(complete.service.pipelines[name]).toMatchObject({
      processors: ["memory_limiter", ...processors],
      exporters: expect.arrayContaining(exporters),
    });
  }
});

it("Compose's Prometheus differs only in its hosts and paths", () => {
  const hosted = text("prometheus.yaml")
    .replaceAll("127.0.0.1:888", "collector:888")
    .replace("127.0.0.1:4319", "spangate:4319")
    .replace("../dashboards/prometheus/", "");
  expect(load(text("compose/prometheus.yaml"))).toEqual(load(hosted));
});

it.skipIf(skipWithoutServers || skipWithout("compose"))(
  "the Compose file is valid, publishes on loopback only, and mounts files that exist",
  () => {
    const env = { SPANGATE_POLICY: join(ROOT, "examples/policy.yaml") };
    const { services } = JSON.parse(run("compose", ["--file=compose.yaml", "config", "--format=json"], env));
    const all = (key: string) => Object.values(services).flatMap((service) => service[key] ?? []);
    expect(new Set(all("ports").map((port) => port.host_ip))).toEqual(new Set(["127.0.0.1"]));
    const mounted = all("volumes").flatMap(({ type, source }) => (type === "bind" ? [source] : []));
    const { context, dockerfile } = services.spangate.build;
    expect([...mounted, join(context, dockerfile)].filter((path) => !existsSync(path))).toEqual([]);

    const flag = (name: string) =>
      services.prometheus.command.find((arg) => arg.startsWith(`--${name}=`)).split("=")[1];
    const mountedAt = (path: string) => services.prometheus.volumes.find(({ target }) => target === path).source;
    expect(existsSync(join(mountedAt(flag("web.user-assets")), "runbook.html"))).toBe(true);
    expect(flag("web.external-url")).toBe(`http://localhost:${services.prometheus.ports[0].published}`);
    for (const file of load(readFileSync(mountedAt(flag("config.file")), "utf8")).rule_files) {
      expect(run("promtool", ["check", "rules", mountedAt(`/etc/prometheus/${file}`)])).toMatch(/\d+ rules found/);
    }

    expect(() => validate("collector", ["collector.yaml"], services.collector.environment)).not.toThrow();
    expect(() => validate("jaeger", ["jaeger.yaml"], services.jaeger.environment)).not.toThrow();
    expect(text("manifest.yaml")).toContain(`otlpreceiver v${services.collector.image.split(":")[1]}\n`);
  },
);
