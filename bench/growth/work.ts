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

/** Work to time, and how many runs of it make one sample. */
export type Timed = readonly [prepare: Work["prepare"], size: number, runs: number];

/** The compiler's threads count as processor time, so the first round is slow, and there are always two. */
const ROUNDS = { least: 2, most: 8 };
const ENOUGH_MILLIS = 1000;

/**
 * The processor time of one run of each work, in milliseconds, from its fastest round. The works take turns, so that a
 * busy machine slows them alike.
 */
export async function millisOf(works: readonly Timed[]): Promise<number[]> {
  const fastest = works.map(() => Number.POSITIVE_INFINITY);
  let spent = 0;
  for (let round = 0; round < ROUNDS.least || (round < ROUNDS.most && spent < ENOUGH_MILLIS); round++) {
    for (const [index, [prepare, size, runs]] of works.entries()) {
      let millis = 0;
      for (let n = 0; n < runs; n++) millis += await millisOfRun(await prepare(size));
      fastest[index] = Math.min(millis / runs, fastest[index] ?? Number.POSITIVE_INFINITY);
      spent += millis;
    }
  }
  return fastest;
}

async function millisOfRun(run: Run): Promise<number> {
  const before = process.cpuUsage();
  await run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export function listOf<Item>(length: number, make: (n: number) => Item): Item[] {
  return Array.from({ length }, (_, n) => make(n));
}
