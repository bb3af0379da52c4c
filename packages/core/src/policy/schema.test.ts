import { expect, test } from "vitest";
import * as z from "zod";
import { policySchema } from "./schema.js";

const schema = z.toJSONSchema(policySchema, { io: "input", target: "draft-7" });

test("the committed JSON Schema is current; `npx vitest run schema -u` rewrites it", async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../../../schemas/policy.schema.json");
});

test("an editor is told the choices of `only`", () => {
  expect(JSON.stringify(schema)).toMatch(/"only":\{[^{]*\{[^{]*"enum":\["email","url","iban","uuid"\]/);
});
