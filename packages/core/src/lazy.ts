/**
 * Loads a module on first use. A verdict is synchronous, so this can't use `import()`.
 *
 * A bundler sees the literal `require` in `bundled` and puts the module in its place. Without a bundler that call
 * fails, since an ES module has no `require`, and `installed` has Node find the module.
 */
export function lazy<Module>(bundled: () => Module, installed: () => Module): () => Module {
  let loaded: Module | undefined;
  return () => {
    try {
      loaded ??= bundled();
    } catch {
      loaded = installed();
    }
    return loaded;
  };
}
