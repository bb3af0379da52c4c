/** Something whose cost should grow in step with its size. */
export interface Work {
  readonly name: string;
  /** The usual size, in whatever the name counts. */
  readonly size: number;
  /** Makes the input, outside the timing, and returns the timed part. That throws if its result is wrong. */
  prepare(size: number): Promise<Run> | Run;
  /** The same conversation under a plain `trusted` guard. */
  readonly plain?: Work["prepare"];
}

export type Run = () => Promise<void> | void;

/** Quick work is repeated, up to this often, until it has taken `ENOUGH_MILLIS`. */
const MOST_ROUNDS = 9;
const ENOUGH_MILLIS = 300;

/** The median processor time of the work, in milliseconds. */
export async function millisOf(prepare: Work["prepare"], size: number): Promise<number> {
  const times: number[] = [];
  for (let spent = 0; times.length < MOST_ROUNDS && spent < ENOUGH_MILLIS; ) {
    const run = await prepare(size);
    const before = process.cpuUsage();
    await run();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
    spent += (user + system) / 1000;
  }
  return times.sort((a, b) => a - b)[(times.length - 1) >> 1] ?? Number.NaN;
}

export function listOf<Item>(length: number, make: (n: number) => Item): Item[] {
  return Array.from({ length }, (_, n) => make(n));
}
