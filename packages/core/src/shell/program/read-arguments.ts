import { matchesWildcard } from "../../origins/patterns/wildcard.js";
import type { Expanded } from "../expand.js";
import { isComputed, UNKNOWN } from "../flow.js";
import { type Flag, type Program, type ShellTable, termsOf } from "../table.js";
import type { ProgramUseInput } from "../table-input.js";
import { ROLES, type Term } from "../vocabulary.js";
import type { Arguments, Use } from "./program-call.js";

/** After an operand with one of these roles, the words belong to what it runs, and aren't the program's flags. */
const ENDS_FLAGS: readonly Term[] = ["command", "line", "script"];
const ROLE_NAMES: ReadonlySet<Term> = new Set(ROLES);

export function readArguments(table: ShellTable, program: Program, args: readonly Expanded[]): Arguments {
  return new ArgumentReader(table, program, args).read();
}

class ArgumentReader {
  readonly #table: ShellTable;
  readonly #args: readonly Expanded[];
  #program: Program;
  #next = 0;
  #uses: Use[] = [];
  /** The places of the operands among the arguments. */
  #operands: number[] = [];
  /** The flags read so far, each of which may change the program's entry. */
  readonly #changes = new Set<ProgramUseInput>();
  /** What `cases` are matched against: each argument in lower case, and each flag in all its spellings. */
  readonly #caseTexts: string[] = [];
  #isComputed = false;

  constructor(table: ShellTable, program: Program, args: readonly Expanded[]) {
    this.#table = table;
    this.#program = program;
    this.#args = args;
  }

  read(): Arguments {
    let [takesFlags, takesSubcommand, afterUnknownFlag] = [true, true, false];
    for (let word = this.#args[0]; word; word = this.#args[this.#next]) {
      const at = this.#next++;
      const { text } = word;
      this.#caseTexts.push(text.toLowerCase());
      if (takesFlags && text === "--") takesFlags = false;
      else if (takesFlags && (/^-./s.test(text) || this.#program.flags.has(keyOf(text))))
        afterUnknownFlag = !this.#flags(word);
      else if (takesFlags && /^\+[a-z]+$/i.test(text) && this.#program.does?.includes("runsShell"))
        this.#flags({ ...word, text: text.replace("+", "-") });
      // Skips the empty word in BSD's `sed -i ''`. In other versions that flag takes no value.
      else if (text === "" && this.#operands.length === 0 && this.#args[at - 1]?.text.startsWith("-")) continue;
      else if (takesSubcommand && this.#enter(text)) afterUnknownFlag = false;
      else {
        // This may be the value of a flag that the table lacks, with the subcommand still to come.
        takesSubcommand &&= afterUnknownFlag || text.startsWith("+");
        afterUnknownFlag = false;
        const terms = roleAt([this.#program, ...this.#changes], this.#operands.push(at) - 1);
        if (terms.some((term) => ENDS_FLAGS.includes(term))) break;
      }
    }
    return this.#finish();
  }

  #enter(name: string): boolean {
    if (!this.#program.commands) return false;
    this.#isComputed ||= isComputed(name) && !name.includes("/") && this.#operands.length === 0;
    const inner = this.#table.subcommand(this.#program, name);
    if (inner) [this.#program, this.#operands] = [inner, []];
    return inner !== undefined;
  }

  /** Reads `--name`, `--name=value`, `name=value`, `-name` or `-abc`. Says whether it knows where the value ends. */
  #flags(word: Expanded): boolean {
    const { flags } = this.#program;
    const { text } = word;
    const equals = text.indexOf("=");
    const name = equals < 0 ? text : text.slice(0, equals);
    const exact = flags.get(name) ?? flags.get(`${name}=`);
    const whole = exact ?? abbreviated(flags, name);
    // `--pre` may be short for `--prefix`, or a switch that the table lacks. So the next word is read both as its value
    // and as an operand.
    if (whole && !exact && equals < 0 && takesValue(whole)) {
      this.#flag(whole, this.#args[this.#next]);
      return false;
    }
    if (whole) this.#flag(whole, equals < 0 ? undefined : { ...word, text: text.slice(equals + 1) });
    if (whole || text.startsWith("--")) return whole !== undefined || equals >= 0;
    for (let at = 1; at < text.length; at++) {
      const flag = flags.get(`-${text[at]}`);
      if (!flag) continue;
      const attached = takesValue(flag) && at + 1 < text.length ? { ...word, text: text.slice(at + 1) } : undefined;
      this.#flag(flag, attached);
      if (takesValue(flag)) return true;
    }
    return flags.has(`-${text.at(-1)}`);
  }

  #flag(flag: Flag, attached: Expanded | undefined): void {
    const terms = termsOf(flag.value);
    this.#changes.delete(flag);
    this.#changes.add(flag);
    if (!takesValue(flag)) {
      this.#caseTexts.push(...flag.spellings.map((spelling) => spelling.toLowerCase()));
      return;
    }
    const word = attached ?? this.#args[this.#next++];
    if (!word) return;
    for (const spelling of flag.spellings) this.#caseTexts.push(`${spelling} ${word.text}`.toLowerCase());
    const rest = [word];
    if (terms.includes("command") || terms.includes("line")) {
      const ends = (text: string): boolean =>
        terms.includes("command") && (text === ";" || (text === "+" && rest.at(-1)?.text === "{}"));
      for (let more = this.#args[this.#next++]; more && !ends(more.text); more = this.#args[this.#next++])
        rest.push(more);
    }
    this.#uses.push({ terms, word, rest, isOperand: false });
  }

  #finish(): Arguments {
    const matches = (patterns: readonly string[]): boolean =>
      patterns.some((pattern) =>
        this.#caseTexts.some((text) => matchesWildcard(pattern.toLowerCase().replaceAll("<computed>", UNKNOWN), text)),
      );
    const cases = (this.#program.cases ?? []).filter(
      (each) => (!each.with || matches(each.with)) && !matches(each.unless ?? []),
    );
    const entries: (ProgramUseInput & Pick<Flag, "value">)[] = [this.#program, ...this.#changes, ...cases];
    const last = entries.findLast((entry) => entry.last !== undefined)?.last;
    for (const [place, at] of this.#operands.entries()) {
      const isLast = last !== undefined && place > 0 && place === this.#operands.length - 1;
      const terms = isLast ? termsOf(last) : roleAt(entries, place);
      const takesAll = terms.includes("command") || terms.includes("line");
      const takesRest = takesAll || terms.includes("script") || (terms.includes("shell") && place === 0);
      const rest = takesRest ? this.#args.slice(takesAll ? at : at + 1) : [];
      this.#uses.push({ terms, word: this.#args[at] as Expanded, rest, isOperand: true });
      if (takesAll) break;
    }
    const given = [
      ...entries.flatMap(({ does, value }) => termsOf(`${does ?? ""} ${value ?? ""}`)),
      ...this.#uses.flatMap(({ terms }) => terms),
    ];
    return {
      uses: this.#uses,
      effects: new Set(given.filter((term) => !ROLE_NAMES.has(term))),
      prints: entries.findLast(({ prints }) => prints !== undefined)?.prints,
      registry: this.#program.registry,
      isComputed: this.#isComputed,
    };
  }
}

function roleAt(entries: readonly ProgramUseInput[], place: number): Term[] {
  const roles = [entries.findLast(({ operands }) => operands !== undefined)?.operands ?? "read"].flat();
  return termsOf(roles[Math.min(place, roles.length - 1)]);
}

function takesValue({ value }: Flag): boolean {
  return termsOf(value).some((term) => ROLE_NAMES.has(term));
}

/** `of=` for an operand such as dd's `of=FILE`. */
function keyOf(text: string): string {
  return text.slice(0, text.indexOf("=") + 1);
}

/** GNU programs and git take any start of a long flag, such as `--forc`. */
function abbreviated(flags: Program["flags"], name: string): Flag | undefined {
  if (!/^--[a-z-]{3,40}$/.test(name)) return undefined;
  // A whole word, such as `--config` beside `--config-file`, is more likely another flag.
  for (const [spelling, flag] of flags) if (spelling.startsWith(name) && spelling[name.length] !== "-") return flag;
  return undefined;
}
