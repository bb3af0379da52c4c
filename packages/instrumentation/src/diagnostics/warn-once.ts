const warned = new WeakMap<object, Set<string>>();

/** Tells the host of a mistake in its set-up, once for each `owner`, such as a gate. Node prints it by default. */
export function warnOnce(owner: object, code: `SPANGATE_${string}`, message: string): void {
  const known = warned.get(owner) ?? new Set<string>();
  if (known.has(message)) return;
  warned.set(owner, known.add(message));
  process.emitWarning(message, { code });
}
