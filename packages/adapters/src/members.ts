import { own } from "../../core/src/index.js";
// Reads and replaces the members of a framework's objects, such as its tools, agents and clients.

export type Fields = Readonly<Record<string, unknown>>;
export type Method = (...parameters: unknown[]) => unknown;

/** The key of a member that a framework keeps under a symbol which it doesn't export. */
export function symbolOn(holder: object, description: string): symbol | undefined {
  return Object.getOwnPropertySymbols(holder).find((key) => key.description === description);
}

/** A copy with some `members` replaced. Unlike a spread, it keeps the class and the members that aren't enumerable. */
export function copyWith<Subject extends object>(
  subject: Subject,
  members: object,
  hidden: PropertyDescriptorMap = {},
): Subject {
  return Object.create(Object.getPrototypeOf(subject), {
    ...Object.getOwnPropertyDescriptors(subject),
    ...Object.getOwnPropertyDescriptors(members),
    ...hidden,
  });
}

export interface Changes {
  /** Each gets the object's own method first. */
  readonly methods?: Readonly<Record<string, (original: Method, ...parameters: unknown[]) => unknown>>;
  readonly properties?: Readonly<Record<string, (original: object) => unknown>>;
}

/** A view of `subject` with some members replaced. The rest run on the object itself, which keeps its private state. */
export function overlay<Subject extends object>(subject: Subject, { methods, properties }: Changes): Subject {
  return new Proxy(subject, {
    get(_, key) {
      const value = Reflect.get(subject, key);
      if (typeof value !== "function") return value && (own(properties, String(key))?.(value) ?? value);
      const replacement = own(methods, String(key));
      if (replacement) return (...parameters: unknown[]) => replacement(value.bind(subject), ...parameters);
      // A callback such as `onclose` must read back as it was set.
      return key === "constructor" || Object.hasOwn(subject, key) ? value : value.bind(subject);
    },
    set: (_, key, value) => Reflect.set(subject, key, value),
  });
}
