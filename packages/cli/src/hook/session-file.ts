import { createHash, randomUUID } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Earlier } from "../../../adapters/src/index.js";
import { DEADLINE_MILLIS } from "./deadline.js";
import { privateFolder, readPrivateFile } from "./private-files.js";

const EXPIRY_MILLIS = 30 * 24 * 3600 * 1000;
const SNAPSHOT = "snapshot";
/** No hook runs this long. If an older ticket's process id is in use, it has been given to another process. */
const TICKET_MILLIS = 1.5 * DEADLINE_MILLIS;
const TICKET = /^(?<pid>\d+)-(?<time>\d+)-\w+\.(?<phase>waits|holds|dropped)$/;

/**
 * One session's snapshot. Hooks that run at the same time take turns to change it:
 *
 * 1. Each hook makes a ticket, which is an empty file named `PID-TIME-RANDOM.waits`.
 * 2. It renames the ticket to `.holds`. If it then sees another `.holds`, it renames its own back and tries again.
 * 3. It writes the new snapshot into its ticket, and renames that over the old snapshot.
 *
 * So one atomic step both saves the state and ends the turn, and a ticket whose process is gone shows that an event was
 * never recorded. A lock library tells a dead holder only by its lock's age, which would stall the agent for seconds.
 */
export class SessionFile {
  readonly #folder: string;
  readonly #ticket = `${process.pid}-${Date.now()}-${randomUUID().slice(0, 8)}`;
  readonly #descriptor: number;

  /** Makes the ticket, so the event counts as dropped unless `update` returns. `session` may be any text. */
  constructor(root: string, session: string) {
    const name = createHash("sha256").update(session).digest("hex").slice(0, 32);
    this.#folder = privateFolder(join(privateFolder(root), "sessions", name));
    this.#descriptor = openSync(this.#path("waits"), "wx", 0o600);
  }

  /** Waits for its turn, with no time limit of its own. Call it once. */
  update<Result extends { readonly snapshot: string }>(change: (earlier: Earlier) => Result): Result {
    const dropped = this.#awaitTurn();
    const file = join(this.#folder, SNAPSHOT);
    const stored = readPrivateFile(file);
    const snapshot =
      stored && Date.now() - stored.writtenAt < EXPIRY_MILLIS ? stored.bytes.toString("latin1") : undefined;
    const result = change({ snapshot, droppedEvent: dropped.length > 0 });
    writeFileSync(this.#descriptor, result.snapshot, "latin1");
    closeSync(this.#descriptor);
    // This fails if the process was suspended for so long that another hook took its ticket away.
    renameSync(this.#path("holds"), file);
    for (const path of dropped) rmSync(path, { force: true });
    return result;
  }

  /** Returns once it is this hook's turn, with the paths of the tickets of dropped events. */
  #awaitTurn(): string[] {
    for (;;) {
      renameSync(this.#path("waits"), this.#path("holds"));
      const { isTaken, dropped } = this.#otherTickets();
      if (!isTaken) return dropped;
      renameSync(this.#path("holds"), this.#path("waits"));
      // Two hooks that tried at once have both given way. A random wait keeps them from colliding again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 + 18 * Math.random());
    }
  }

  #otherTickets(): { isTaken: boolean; dropped: string[] } {
    const found = { isTaken: false, dropped: [] as string[] };
    for (const name of readdirSync(this.#folder)) {
      const { pid, time, phase } = TICKET.exec(name)?.groups ?? {};
      if (phase === undefined || name.startsWith(this.#ticket)) continue;
      if (phase !== "dropped" && Math.abs(Date.now() - Number(time)) < TICKET_MILLIS && isRunning(Number(pid))) {
        found.isTaken ||= phase === "holds";
        continue;
      }
      const path = join(this.#folder, name.replace(/\w+$/, "dropped"));
      try {
        renameSync(join(this.#folder, name), path);
        found.dropped.push(path);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
        // Its process has just finished, or another hook has moved it. The next look shows which.
        found.isTaken = true;
      }
    }
    return found;
  }

  #path(phase: "waits" | "holds"): string {
    return join(this.#folder, `${this.#ticket}.${phase}`);
  }
}

/** Removes the sessions and the cached files that haven't changed for `EXPIRY_MILLIS`. */
export function removeExpired(root: string): void {
  for (const folder of ["sessions", "cache"].map((name) => privateFolder(join(root, name)))) {
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const changedAt = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
      if (changedAt !== undefined && Date.now() - changedAt > EXPIRY_MILLIS)
        rmSync(path, { recursive: true, force: true });
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // It has ended, or it belongs to another user and so isn't one of our hooks.
    return false;
  }
}
