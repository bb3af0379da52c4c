/** Processor time, so that the collector's threads count and a busy machine matters less. */
export async function millisecondsOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median of each time that a round gives. The first rounds only warm the code up. */
export async function medians(warmUps: number, rounds: number, round: () => Promise<number[]>): Promise<number[]> {
  const samples: number[][] = [];
  for (let n = -warmUps; n < rounds; n++) {
    const times = await round();
    if (n >= 0) samples.push(times);
  }
  return (samples[0] ?? []).map(
    (_, at) => samples.map((times) => times[at] ?? 0).sort((a, b) => a - b)[rounds >> 1] ?? 0,
  );
}

export function printRow(name: string, cells: readonly string[]): void {
  console.log(name.padEnd(36) + cells.map((cell) => cell.padStart(15)).join(""));
}

export const ratio = (time: number, base: number): string => `${(time / base).toFixed(1)}×`;
