/** Sets some work up, outside the timing, and returns the work. */
export type Work = () => Promise<() => Promise<void>> | (() => Promise<void> | void);

/**
 * The median processor time of one operation of each work, in microseconds. Rounds alternate, so that a busy machine
 * slows the works alike, and the first two only warm up.
 */
export async function compare(works: readonly Work[], operations: number, rounds = 9): Promise<number[]> {
  const samples = works.map((): number[] => []);
  for (let round = -2; round < rounds; round++) {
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
