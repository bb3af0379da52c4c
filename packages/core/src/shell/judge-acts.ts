import type { LeakFinding } from "../checks/call-checks.js";
import { mayBeFileName } from "../identifiers/url.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { parseValues, type Value } from "../origins/values.js";
import type { Policy } from "../policy/policy.js";
import type { Act } from "./acts.js";
import type { CallActs } from "./call-acts.js";
import { isComputed } from "./flow.js";
import { type Destination, destinationOf, isLoopback, isPublicName } from "./hosts.js";
import { HOME, isWithin, upFrom } from "./paths.js";
import { gaveCommand, pathsNamed } from "./user-words.js";
import type { Workspace } from "./workspace.js";

/** An approval of an act holds for every tool, since `Write`, `Edit` and a command reach the same file. */
const APPROVED_FOR = "(acts)";
/** File names so common that a user who mentions one, such as `settings.json`, needn't mean the protected file. */
const COMMON_NAME = /^(?:settings|config|policy|hooks)\b|^[^.]*$/;

/** The acts of a call that don't pass. */
export interface Objections {
  /** The acts whose target or command the user didn't name. */
  readonly unnamed: readonly Act[];
  readonly leaks: readonly (Act & { readonly secret: LeakFinding })[];
}

/** Judges what a call does by where each target came from. */
export class ActJudge {
  readonly #policy: Policy;
  readonly #index: OriginIndex;
  readonly #workspace: Workspace;
  /** The paths in the user's first so many messages. */
  #named: { messages: number; readonly root: string; readonly paths: Set<string> } | undefined;

  constructor(policy: Policy, index: OriginIndex, workspace: Workspace) {
    this.#policy = policy;
    this.#index = index;
    this.#workspace = workspace;
  }

  /**
   * `unquoted` is a private record that counts against a call even if the call doesn't quote it, as under `leak: read`.
   */
  objections({ acts, commands }: CallActs, unquoted: LeakFinding | undefined): Objections {
    // If a source holds the whole command, the agent is obeying that source and not just following a link in it.
    let dictated: boolean | undefined;
    const isDictated = (): boolean =>
      (dictated ??= commands.some((text) => this.#index.hasSeen({ text: text.trim() })));
    const passes = (act: Act): boolean =>
      this.#passes(act) || (act.mayBeSeen === true && this.#wasSeen(act) && !isDictated());
    const isUnapproved = (act: Act): boolean => !this.#index.approvals.has(APPROVED_FOR, approvalOf(act));
    const leaks = acts.flatMap((act) => {
      const mayCarry = act.kind === "posts" || (act.kind === "contacts" && (act.sends || this.#policy.leak === "read"));
      const secret = act.secret ?? (mayCarry ? unquoted : undefined);
      return secret && !(act.kind === "contacts" && this.#mayReceiveSecrets(act.target)) ? { ...act, secret } : [];
    });
    const found = {
      unnamed: acts.filter((act) => !passes(act) && isUnapproved(act)),
      leaks: leaks.filter(isUnapproved),
    };
    if (found.unnamed.length + found.leaks.length === 0) return found;
    // This reads all of the user's messages, so it is left for the few calls that would be stopped.
    const isUsers = commands.length > 0 && commands.every((command) => gaveCommand(this.#index.userMessages, command));
    return isUsers ? { unnamed: [], leaks: [] } : found;
  }

  approve({ unnamed, leaks }: Objections): void {
    // Some approvals hold for this call only: a computed target may differ next time, and approving one comment that
    // quotes a secret doesn't approve the next.
    const lasting = [...unnamed, ...leaks.filter(({ kind, target }) => kind === "contacts" || target.startsWith("/"))];
    for (const act of lasting) {
      if (!isComputed(act.target) && act.kind !== "unparsed" && (act.kind !== "foreign" || act.isFile))
        this.#index.approvals.add(APPROVED_FOR, approvalOf(act));
    }
  }

  /** Whether a trusted text, or the policy's `known`, gave this URL. */
  isNamed(target: string): boolean {
    const destination = destinationOf(target);
    return destination !== undefined && this.#isChosen(target, destination);
  }

  #passes(act: Act): boolean {
    const { kind, target, registry } = act;
    if (kind === "posts") return true;
    if (kind === "contacts") return this.#mayContact(act);
    if (isComputed(target)) return false;
    if (kind === "installs")
      return this.#policy.shell.isCommonPackage(registry, target) || this.#isUsersPackage(target);
    if (kind === "protected") return this.#isUsersFile(target);
    if (kind === "outside" || (kind === "unfamiliar" && target.startsWith("/") && !target.includes(" ")))
      return this.#isInUsersFolder(target);
    return kind !== "unparsed" && kind !== "foreign" && gaveCommand(this.#index.userMessages, target);
  }

  #mayContact({ target, sends }: Act): boolean {
    const destination = destinationOf(target);
    if (!destination) return false;
    if (isLoopback(destination) || this.#isChosen(target, destination)) return true;
    // Anyone can have an account on a public host, so a link to it doesn't make it a place to send things.
    if (this.#policy.shell.isPublicHost(destination.host)) return !sends;
    return allOf(destination.origin, (value) => this.#index.isOnTrustedSite(value) || this.#isTrustedOrKnown(value));
  }

  #wasSeen({ target }: Act): boolean {
    const destination = destinationOf(target);
    // A link in a source must not lead the agent into its own network, where a plain request can do harm.
    return (
      destination !== undefined && isPublicName(destination) && allOf(target, (value) => this.#index.hasSeen(value))
    );
  }

  /** Whether even secrets may be sent there: it is this machine, or the user or the policy chose this very URL. */
  #mayReceiveSecrets(target: string): boolean {
    const destination = destinationOf(target);
    return destination !== undefined && (isLoopback(destination) || this.#isChosen(target, destination));
  }

  #isChosen(target: string, { url }: Destination): boolean {
    return [mayBeFileName(target) ? url : target, url, url.replace(/\.git$/, "")].some((text) =>
      allOf(text, (value) => this.#isTrustedOrKnown(value)),
    );
  }

  #isTrustedOrKnown(value: Value): boolean {
    return this.#index.isTrusted(value) || this.#policy.known?.has(value) === true;
  }

  /** Only the user's own words count. A system prompt has many words that are some package's name too. */
  #isUsersPackage(name: string): boolean {
    return allOf(
      name,
      (value) => this.#index.originsOf(value).includes("user") || this.#policy.known?.has(value) === true,
    );
  }

  /**
   * Whether the user named the file: by its whole path, by an end of it such as `ci.yml`, or by a protected folder that
   * holds it.
   */
  #isUsersFile(path: string): boolean {
    const { protectedFiles } = this.#policy.shell;
    const { root, isNamed } = this.#workspace;
    const named = this.#namedPaths();
    const mayBeInWorkspace =
      isWithin(path, root) || (!isNamed && /^(?:\/home\/~\/[^./]|\/(?!home\/|etc\/))[^/]*\/./.test(path));
    return upFrom(path).some((each) => {
      if (each !== path && !protectedFiles.has(each)) return false;
      if (named.has(each)) return true;
      const names = mayBeInWorkspace ? each.split("/") : [];
      return names.some((_, at) => {
        const end = names.slice(at).join("/");
        if (!named.has(end)) return false;
        // A single name counts only as the file's own, and not as a folder's: a mention of `.git` mustn't open all its
        // files.
        if (!end.includes("/")) return each === path && (protectedFiles.has(end) || !COMMON_NAME.test(end));
        return each === path || protectedFiles.has(end);
      });
    });
  }

  /** Whether the user named the path or a folder above it. `/` and the home folder don't count. */
  #isInUsersFolder(path: string): boolean {
    const named = this.#namedPaths();
    return upFrom(path).some((each) => named.has(each) && !isWithin(HOME, each));
  }

  #namedPaths(): Set<string> {
    const [{ userMessages }, { root }] = [this.#index, this.#workspace];
    if (this.#named?.root !== root) this.#named = { messages: 0, root, paths: new Set() };
    for (const path of pathsNamed(userMessages.slice(this.#named.messages), root)) this.#named.paths.add(path);
    this.#named.messages = userMessages.length;
    return this.#named.paths;
  }
}

/**
 * The key that an approval is kept under. An approved fetch doesn't cover an upload, nor an upload one with a secret.
 */
function approvalOf({ kind, target, sends, secret, registry }: Act): Value {
  return { text: JSON.stringify([kind, target, Boolean(sends), secret?.how, registry]) };
}

function allOf(text: string, holds: (value: Value) => boolean): boolean {
  return !isComputed(text) && parseValues(text).every(holds);
}
