export type Method = (...parameters: unknown[]) => unknown;

export interface Changes {
  /** Each gets the object's own method first. */
  readonly methods: Readonly<Record<string, (own: Method, ...parameters: unknown[]) => unknown>>;
  readonly properties?: Readonly<Record<string, (own: object) => unknown>>;
}

/** A view of `object` with some members replaced. The rest run on the object itself, which keeps its private state. */
export function overlay<Subject extends object>(object: Subject, { methods, properties = {} }: Changes): Subject {
  return new Proxy(object, {
    get(_, key) {
      const value = Reflect.get(object, key);
      const name = String(key);
      if (typeof value !== "function") {
        return value && Object.hasOwn(properties, name) ? properties[name]?.(value) : value;
      }
      const replacement = Object.hasOwn(methods, name) ? methods[name] : undefined;
      if (replacement) return (...parameters: unknown[]) => replacement(value.bind(object), ...parameters);
      // A callback such as `onclose` must read back as it was set.
      return key === "constructor" || Object.hasOwn(object, key) ? value : value.bind(object);
    },
    set: (_, key, value) => Reflect.set(object, key, value),
  });
}
