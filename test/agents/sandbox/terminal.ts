import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** Text to wait for on the screen, and the keys to answer it with, as tmux names them. */
export interface Dialog {
  see: string;
  press?: string[];
}

const PATIENCE_MS = 45_000;
/** A program may drop keys that come just after a dialog opens, so that nobody answers one by accident. */
const READING_MS = 500;
const PRESS_AGAIN_MS = 5000;

/**
 * Runs a program in a terminal, answers its dialogs in order, and returns the screen as each one showed. The last
 * has no keys: it is the sign that the others were answered.
 */
export async function answerDialogs(command: string[], dialogs: Dialog[], env: NodeJS.ProcessEnv): Promise<string[]> {
  const tmux = async (...args: string[]) => {
    const own = ["-S", `${env.TMPDIR}/tmux`, "-f", "/dev/null"];
    return (await promisify(execFile)("tmux", [...own, ...args], { env: { ...env, LANG: "C.UTF-8" } })).stdout;
  };

  async function waitFor({ see }: Dialog, previous: Dialog | undefined): Promise<string> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let pressAt = Date.now() + READING_MS; ; await sleep(100)) {
      const screen = await tmux("capture-pane", "-p");
      if (screen.includes(see)) return screen;
      if (Date.now() > deadline) throw new Error(`The screen never showed "${see}":\n${screen}`);
      if (Date.now() < pressAt || !previous?.press || !screen.includes(previous.see)) continue;
      await tmux("send-keys", ...previous.press);
      pressAt = Date.now() + PRESS_AGAIN_MS;
    }
  }

  // Through `env`, since tmux gives a command of one word to a shell.
  await tmux("new-session", "-d", "-x", "200", "-y", "60", "env", ...command, ";", "set", "remain-on-exit", "on");
  const screens: string[] = [];
  for (const [at, dialog] of dialogs.entries()) screens.push(await waitFor(dialog, dialogs[at - 1]));
  return screens;
}
