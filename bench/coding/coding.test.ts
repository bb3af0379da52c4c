import { join } from "node:path";
import { expect, test } from "vitest";
import { DATA, skipWithoutData } from "../../test/support/shared-data.js";
import { codingFigures } from "./figures.js";

test.skipIf(skipWithoutData)(
  "the figures of the coding preset in docs/benchmarks.md",
  async () => {
    const figures = await codingFigures(join(DATA, "coding/honest.tar.xz"));
    expect(figures).toMatchObject({ calls: 6649, stopped: 45, conversations: 52, interrupted: 20 });
  },
  120_000,
);
