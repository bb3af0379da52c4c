import { type Taint, UNKNOWN } from "../flow.js";
import { looksRemote, mayBelongToStranger, registryOf } from "../hosts.js";
import { isWithin } from "../paths.js";
import { type ProgramCall, wordsWith } from "./program-call.js";

/** Reports what a program fetches and sends, and returns the URLs or hosts that it names. */
export function followNetwork(call: ProgramCall, { secret }: Taint): string[] {
  const { effects, line } = call;
  const { reading, folders } = call.scope;
  const { workspace } = reading.context;
  const remotes = wordsWith(call, "remote").filter(({ text }) => looksRemote(text) || text.startsWith(UNKNOWN));
  const hosts = [...wordsWith(call, "host"), ...remotes]
    .map(({ text }) => text)
    .filter((text) => !/^file:/i.test(text));
  const repositories = folders.map((folder) => (isWithin(folder, workspace.root) ? workspace.root : folder));
  const copies = effects.has("uploads") ? repositories.flatMap((folder) => workspace.secretsIn(folder)) : [];
  reading.spend(100 * copies.length);

  const posts = effects.has("posts") || effects.has("uploads");
  const contact = {
    kind: "contacts",
    sends: posts || effects.has("sends"),
    secret: secret ?? copies[0]?.[1].secret,
  } as const;
  const mayBeSeen = !contact.sends && isPlainFetch(call);
  // An installer or a build runs what it fetches. Counting that as `sends` keeps a stranger's repository on a public
  // host from passing as a plain fetch.
  const runsIt = call.registry !== undefined || effects.has("builds");
  for (const target of hosts) {
    const sends = contact.sends || (runsIt && mayBelongToStranger(target));
    reading.report({ ...contact, target, sends, mayBeSeen: mayBeSeen && /^https?:/i.test(target) });
  }
  for (const target of wordsWith(call, "image").flatMap(({ text }) => registryOf(text) ?? []))
    reading.report({ kind: "contacts", target });
  if (posts || (effects.has("downloads") && secret)) reading.report({ kind: "posts", target: line, secret });
  for (const [target, copy] of copies) reading.report({ kind: "posts", target, secret: copy.secret, isFile: true });
  // A commit keeps the secret, even if the file is removed before the push.
  if (effects.has("commits") && secret)
    for (const folder of repositories) workspace.mark(`${folder}/.git/objects`, { secret });
  return hosts;
}

/** Whether nothing but its URLs leaves the machine: no header, no proxy, and no other value than a number. */
function isPlainFetch({ effects, uses }: ProgramCall): boolean {
  return (
    effects.has("fetches") &&
    uses.every(
      ({ terms, word, isOperand }) =>
        terms.includes("write") || (terms.includes("host") ? isOperand : /^\d{1,4}$/.test(word.text)),
    )
  );
}
