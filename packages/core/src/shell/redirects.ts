import type { Redirection } from "unbash";
import type { Expanded, Expander } from "./expand.js";
import { changeFile, readFile } from "./files.js";
import { type Flow, joined, madeFrom, NO_OUTPUT } from "./flow.js";
import type { Scope } from "./scope.js";

/** Bash opens a connection for such a path. */
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)\/(.*)$/s;

/** Runs a command with its redirections, and returns what is left of its output. */
export function withRedirects(
  expander: Expander,
  redirects: readonly Redirection[],
  scope: Scope,
  input: Flow | undefined,
  run: (input: Flow | undefined, file: Expanded | undefined) => Flow,
): Flow {
  const { reading } = scope;
  const inputs: Flow[] = [];
  const sockets: string[] = [];
  const files: { word: Expanded; appends: boolean; takesOutput: boolean }[] = [];
  let inputFile: Expanded | undefined;
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect") {
      const word =
        redirect.type === "HereDoc" ? { value: redirect.body.text, parts: redirect.body.parts } : redirect.target;
      const text = word ? expander.text(word, scope) : NO_OUTPUT;
      inputs.push({ ...text, secret: text.secret ?? reading.context.quoted(text.text) });
      continue;
    }
    const { operator, descriptor, target } = redirect;
    for (const word of target ? expander.fields(target, scope) : []) {
      const [, host, port] = SOCKET.exec(word.text) ?? [];
      if (host !== undefined) sockets.push(`${host}:${port}`);
      else if (operator.endsWith("&") && /^\d*-?$/.test(word.text)) continue;
      if (operator.startsWith("<"))
        inputs.push(host === undefined ? (word.pipe ?? readFile(scope, word)) : madeFrom([{ downloaded: true }]));
      if (operator === "<" && host === undefined && !word.pipe) inputFile = word;
      if (host !== undefined || !operator.includes(">") || /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/.test(word.text))
        continue;
      const takesOutput = descriptor === undefined || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
      files.push({ word, appends: operator.endsWith(">>"), takesOutput: takesOutput && operator !== "<>" });
    }
  }
  const output = run(inputs.length > 0 ? joined(inputs, "\n") : input, inputs.length === 1 ? inputFile : undefined);
  for (const target of sockets) reading.report({ kind: "contacts", target, sends: true, secret: output.secret });
  const drained = files.flatMap(({ word, appends, takesOutput }) => {
    // After `2>&1` the standard error and the output are mixed, so a file that gets either one gets the output's taint.
    if (!word.drain) changeFile(scope, word, appends ? "edit" : "write", takesOutput ? output : madeFrom([output]));
    return word.drain?.(output) ?? [];
  });
  const isRedirected =
    files.some(({ takesOutput }) => takesOutput) &&
    !redirects.some((each) => each.type === "Redirect" && each.operator === ">&" && !each.descriptor);
  return joined(isRedirected ? drained : [output, ...drained]);
}
