import { setImmediate } from "node:timers/promises";

/** How long the work goes on before requests get a turn. */
const TURN_MILLIS = 10;

/** Gives each item to `use`, without holding up the event loop. `pause` is awaited between turns. */
export async function inTurns<Item>(
  items: Iterable<Item>,
  use: (item: Item) => void,
  pause: () => Promise<unknown> = setImmediate,
): Promise<void> {
  let turnEnds = performance.now() + TURN_MILLIS;
  for (const item of items) {
    use(item);
    if (performance.now() < turnEnds) continue;
    await pause();
    turnEnds = performance.now() + TURN_MILLIS;
  }
}
