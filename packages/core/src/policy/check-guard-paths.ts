import { isObject } from "../content/json.js";
import type { Plan } from "../plan/plan.js";
import { isArgumentGlob } from "./argument-glob.js";
import { ConfigError } from "./config-error.js";
import type { Policy } from "./policy.js";

type Schema = Readonly<Record<string, unknown>>;

/**
 * Checks a tool's guard and audience paths against the JSON Schema of its arguments. A glob's guard serves tools with different
 * arguments, so there one path that exists is enough.
 *
 * @throws ConfigError, naming each path that the schema lacks and the arguments that it has.
 */
export function checkGuardPaths(policy: Policy, tool: string, schema: unknown): void {
  const { entry, checkedPaths } = policy.tool(tool);
  if (!isObject(schema)) return;
  const missing = checkedPaths.filter(({ path }) => !hasPath(schema, schema, path));
  if (missing.length === 0 || (entry !== tool && missing.length < checkedPaths.length)) return;
  const keys = missing.map(({ key, path }) => `tools.${entry}.${key}.${path}`);
  throw noSuchArguments(policy.source, tool, schema, keys);
}

/** Like `checkGuardPaths`, for the guards and fixed values of a plan's steps. @throws ConfigError */
export function checkStepPaths({ name, steps }: Plan, tool: string, schema: unknown): void {
  if (!isObject(schema)) return;
  const keys = steps
    .filter((step) => step.tool === tool)
    .flatMap((step) => [
      ...step.guards.map(({ path }) => [path, `steps.${step.name}.guard.${path}`] as const),
      ...Object.keys(step.arguments).map((path) => [path, `steps.${step.name}.arguments.${path}`] as const),
    ])
    .flatMap(([path, key]) => (hasPath(schema, schema, path) ? [] : key));
  if (keys.length > 0) throw noSuchArguments(`plan ${name}`, tool, schema, keys);
}

function noSuchArguments(source: string, tool: string, schema: Schema, keys: readonly string[]): ConfigError {
  const names = new Set(variantsOf(schema, schema).flatMap((variant) => Object.keys(propertiesOf(variant))));
  const valid = names.size > 0 ? `its arguments are ${[...names].join(", ")}` : "it has none";
  return new ConfigError(
    source,
    keys.map((key) => ({ key, message: `${tool} has no such argument; ${valid}` })),
  );
}

function hasPath(root: Schema, schema: unknown, path: string): boolean {
  if (isArgumentGlob(path)) return true;
  const variants = variantsOf(root, schema);
  // A schema that lists no properties may hold anything, and so may a string of JSON.
  const isOpen = (variant: Schema): boolean =>
    variant.patternProperties !== undefined ||
    (variant.properties === undefined && variant.additionalProperties !== false);
  return variants.some((variant) => {
    if (["null", "boolean", "number", "integer"].includes(String(variant.type))) return false;
    return (
      isOpen(variant) ||
      Object.entries(propertiesOf(variant)).some(
        ([name, member]) =>
          path === name || (path.startsWith(`${name}.`) && hasPath(root, member, path.slice(name.length + 1))),
      )
    );
  });
}

/** The plain schemas that a schema can stand for, through references, unions and arrays. */
function variantsOf(root: Schema, schema: unknown, seen = new Set<unknown>()): Schema[] {
  if (!isObject(schema)) return schema === false ? [] : [{}];
  if (seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, anyOf, oneOf, allOf, items, prefixItems } = schema;
  const inner = [anyOf, oneOf, allOf, items, prefixItems].flat().filter((each) => each !== undefined);
  if (typeof $ref === "string") inner.push(resolve(root, $ref) ?? {});
  const own = inner.length === 0 || schema.properties !== undefined ? [schema] : [];
  return [...own, ...inner.flatMap((each) => variantsOf(root, each, seen))];
}

function resolve(root: Schema, reference: string): Schema | undefined {
  let found: unknown = reference.startsWith("#") ? root : undefined;
  for (const key of reference.split("/").slice(1)) found = isObject(found) ? found[key] : undefined;
  return isObject(found) ? found : undefined;
}

function propertiesOf({ properties }: Schema): Schema {
  return isObject(properties) ? properties : {};
}
