/** The compiler's threads count as processor time, and it takes this long to finish with the code of a request. */
const WARM_UP_ROUNDS = 15;

/** Sets some work up, outside the timing, and returns the work. */
export type Work = () => Promise<() => Promise<void>> | (() => Promise<void> | void);

/**
 * The median processor time of one operation of each work, in microseconds. Rounds alternate, so that a busy machine
 * slows the works alike.
 */
export async function compare(works: readonly Work[], operations: number, rounds = 21): Promise<number[]> {
  const samples = works.map((): number[] => []);
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      const run = await work();
      const before = process.cpuUsage();
      await run();
      const { user, system } = process.cpuUsage(before);
      if (round >= 0) samples[index]?.push((user + system) / operations);
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN);
}
