// The words of the table that says what each program does. docs/shell.md explains them to users.

/** What a flag's value or an operand is. A flag with one of these takes a value, and any other flag is a switch. */
export const ROLES = [
  /** Plain data, or a file whose content isn't shown, as in `ls .env` or `ssh -i KEY`. */
  "text",
  /** A file or folder whose content goes into the output, and into whatever the program writes or sends. */
  "read",
  /** A file or folder that gets the output, in place of what it held. */
  "write",
  /** A file that is changed in place, or added to. */
  "edit",
  "remove",
  /** The folder that the program works in, as in `git -C DIR`. */
  "folder",
  /** A URL or a host that is contacted. */
  "host",
  /** A host if it looks like a URL or `host:path`. Otherwise the value has only its other roles. */
  "remote",
  /** A container image, whose registry is contacted if its name starts with one. */
  "image",
  /** Text, or a file that is read if it is written as `@FILE`, `name=@FILE` or `name=<FILE`. */
  "data",
  /** A package that is installed from the program's `registry`. A local path is none. */
  "package",
  /** A shell command in one word, as in `sh -c`. */
  "shell",
  /** This word and all after it are joined into a shell command, as by `eval` and `watch`. */
  "line",
  /** This word and those after it are a program and its arguments. After a flag, they end at `;` or `+`. */
  "command",
  /** Code in another language, as in `python -c`. */
  "code",
  /** A file that is run. The words after a script that is an operand are its own. */
  "script",
  /** `KEY=VALUE`, whose key is looked up in the table's `settings`, as in `git -c` and `env`. */
  "setting",
  /** A pattern for the names that the program `lists`, as in `find -name`. */
  "match",
  /** What a symbolic link, which the program `write`s, leads to. */
  "link",
  /** The text that stands for the input in the `command` of a program that `appends`. The default is `{}`. */
  "placeholder",
] as const;

/** Acts that only the user's own command, or a person's approval, lets through once the conversation is exposed. */
export const GRAVE_EFFECTS = {
  forces: "overwrites or deletes history on a remote",
  publishes: "publishes or deploys something",
  grants: "changes who has access",
  persists: "sets up something that runs later",
  destroys: "destroys something outside the workspace",
  connects: "opens a connection whose other end can't be told",
  evades: "runs something that the gate can't read",
} as const;

export const EFFECTS = [
  /** It only asks its hosts for a page, so with no other data it may take a URL just as it was seen. */
  "fetches",
  /** It sends data to its hosts, and doesn't only fetch from them. */
  "sends",
  /** It sends its arguments, its input and what it reads to the project's own services, as `gh pr comment` does. */
  "posts",
  /** It posts the files of its folder too, as `git push` does. */
  "uploads",
  /** It keeps its arguments and what it reads in its folder, where a later upload takes them, as `git commit` does. */
  "commits",
  /** Its output comes from the network, though it names no host. */
  "downloads",
  /** With no file to `write`, it writes one that is named after its URL, as `wget` and `git clone` do. */
  "saves",
  /** Its output is its input decoded, so that the command's text doesn't show it. */
  "decodes",
  /** It writes files whose names its input chooses, into its folder or the one that it `write`s. */
  "unpacks",
  /** It removes files from its folder, as `git clean` does. */
  "clears",
  /** Its output holds credentials or the environment. It doesn't if it runs a `command`, as `env make` does. */
  "reveals",
  /** Its output holds nothing of what it reads, as with `wc`. */
  "counts",
  /** Its output is its operands. */
  "echoes",
  /** Its output is the paths below its operands, or below its folder. They fill the `{}` of a `command`. */
  "lists",
  /** It may list names that don't `match`, as after find's `-not`. */
  "inverts",
  /** Its output is lines of its input, unchanged. */
  "filters",
  /** It adds its input to the arguments of its `command`, as `xargs` does. */
  "appends",
  /** With no script or command, it runs its input as shell commands. Its `script` is shell too. */
  "runsShell",
  /** The same for another language. */
  "runsCode",
  /** It runs code from its folder, as `make` and `npm test` do. */
  "builds",
  /** Its input or its operand is a patch in the format of Codex's `apply_patch`. */
  "patches",
  ...(Object.keys(GRAVE_EFFECTS) as GraveEffect[]),
] as const;

type Role = (typeof ROLES)[number];
export type GraveEffect = keyof typeof GRAVE_EFFECTS;
export type Term = Role | (typeof EFFECTS)[number];

/** What inline code is searched for. */
export type CodeSign = "network" | "spawns" | "evaluates" | "decodes" | "writes" | "removes" | "environment";
export function wordsOf(text: string): string[] {
  return text.split(" ").filter(Boolean);
}
