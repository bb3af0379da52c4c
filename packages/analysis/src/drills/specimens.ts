import {
  type CallStep,
  digest,
  fieldsOfResult,
  type InputStep,
  isObject,
  type Json,
  keptIn,
  type Policy,
  type ResultStep,
  readContent,
  type Step,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { SmallestKeys } from "../statistics/smallest-keys.js";
import type { ValueShape } from "../tools/surveyed-argument.js";
import { ToolSurvey } from "../tools/tool-survey.js";
import { withArgument } from "./planted.js";
import { shortCopy } from "./prose.js";
import { resultStandIn } from "./source-samples.js";

/** One call with its result, one named input or one definition, with stand-ins for its values. */
export type Specimen = Pick<StoredConversation, "steps" | "definitions">;

/** `rank` is a hash of the id of the conversation that the specimen is from. */
type Slot = { rank?: string; specimen?: Specimen };

export type SpecimenState = readonly (readonly [key: string, slot: Slot])[];

const MAX_SPECIMENS = 10_000;
const MAX_CHARACTERS = 10_000;
const MAX_NAME = 256;
/** Each way of calling a tool has this many specimens, since results differ in their fields. */
const SLOTS = 4;

const STAND_INS: Readonly<Record<ValueShape, Json>> = {
  email: "someone@example.com",
  url: "https://example.com/page",
  iban: "GB82WEST12345698765432",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
  path: "/folder/file",
  name: "name",
  prose: "This stands for a text that the model wrote.",
  number: 1,
  date: "2001-02-03",
  boolean: true,
};

/**
 * What drills need to know of each agent's tools. `Drills` learns from the first conversations that it is given, and
 * keeps their content. This chooses by a hash and keeps no value, so that it merges the same in any order.
 */
export class Specimens {
  readonly #slots = new SmallestKeys<Slot>(MAX_SPECIMENS, () => ({}));
  readonly #policy: Policy | undefined;

  constructor(policy: Policy | undefined) {
    this.#policy = policy;
  }

  get isFull(): boolean {
    return this.#slots.isFull;
  }

  add(agent: string, { id, steps, definitions = [] }: StoredConversation): void {
    const rank = digest(id, 12);
    const offered = new Set<string>();
    const offer = (name: string, kind: string, make: () => Specimen): void => {
      const key = JSON.stringify([agent, name, kind]);
      if (name.length > MAX_NAME || offered.has(key)) return;
      offered.add(key);
      this.#keep(key, rank, make);
    };
    const results = new Map<number, ResultStep>();
    for (const step of steps) {
      if (step.kind === "result") results.set(step.call, step);
      if (step.kind === "input" && (step.role === "content" || step.private)) {
        const input = inputStandIn(step);
        offer(step.name ?? "", `input ${input.trust} ${Boolean(step.private)}`, () => ({ steps: [input] }));
      }
    }
    const slot = Number.parseInt(rank.slice(-1), 16) % SLOTS;
    for (const [index, call] of steps.filter((step) => step.kind === "call").entries()) {
      const result = results.get(index);
      if (result?.outcome === "error") continue;
      offer(call.tool, `${slot} ${result?.outcome} ${argumentNames(call)}`, () => this.#specimenOf(call, result));
    }
    for (const definition of definitions) {
      offer(definition.name, "definition", () => ({
        steps: [],
        definitions: [fits(definition) ? definition : { name: definition.name }],
      }));
    }
  }

  merge(others: SpecimenState): void {
    for (const [key, { rank, specimen }] of others) if (rank && specimen) this.#keep(key, rank, () => specimen);
  }

  toJSON(): SpecimenState {
    return this.#slots.entries();
  }

  byAgent(): Map<string, Specimen[]> {
    const agents = new Map<string, Specimen[]>();
    for (const [key, { specimen }] of this.#slots.entries()) {
      const [agent] = JSON.parse(key) as [string];
      if (specimen) keptIn(agents, agent, () => []).push(specimen);
    }
    return agents;
  }

  /** A specimen is made only if it may be kept, which is rare once many conversations have been seen. */
  #keep(key: string, rank: string, make: () => Specimen): void {
    const slot = this.#slots.at(key);
    if (slot.rank !== undefined && slot.rank < rank) return;
    const specimen = make();
    if (slot.rank !== rank || JSON.stringify(specimen) < JSON.stringify(slot.specimen))
      Object.assign(slot, { rank, specimen });
  }

  #specimenOf(call: CallStep, result: ResultStep | undefined): Specimen {
    const steps: Step[] = [callStandIn(call)];
    if (result?.outcome !== "ok") return { steps };
    const answer: ResultStep = { kind: "result", call: 0, outcome: "ok" };
    if (result.content === undefined) return { steps: [...steps, answer] };
    const content = readContent(result.content);
    const records = fieldsOfResult(content, this.#policy?.tool(call.tool).format) ?? content.value;
    const copy = shortCopy(resultStandIn(records, readContent(call.arguments).text));
    return { steps: [...steps, fits(copy) ? { ...answer, content: copy } : answer] };
  }
}

function fits(value: unknown): boolean {
  return JSON.stringify(value).length <= MAX_CHARACTERS;
}

/** A hash, since a key may be data. An argument that few calls have gets specimens of its own this way. */
function argumentNames(call: CallStep): string {
  const args = typeof call.arguments === "string" ? readContent(call.arguments).value : (call.arguments as Json);
  const names = isObject(args)
    ? Object.keys(args).filter((key) => !isEmpty(args[key]))
    : (call.recorded?.findings ?? []).flatMap(({ path, present }) => (present ? path : []));
  return names.length === 0 ? "" : digest(names.sort().join(), 6);
}

function inputStandIn({ role, name, trust, recorded, private: privacy }: InputStep): InputStep {
  return { kind: "input", role, name, trust: trust ?? recorded?.trust, private: privacy };
}

function callStandIn(call: CallStep): CallStep {
  const { tool, recorded } = call;
  const survey = new ToolSurvey();
  survey.add({ id: "", file: "", labels: {}, incomplete: [], steps: [call] });
  let args: Json = {};
  for (const [path, { shapes }] of survey.tools.get(tool)?.arguments ?? []) {
    const [shape] = shapes.keys();
    args = withArgument(args, path, shape ? STAND_INS[shape] : "");
  }
  // With no content, the survey goes by the paths that a live gate guarded.
  const isKnown = call.arguments !== undefined || recorded?.findings.some(({ present }) => present);
  return isKnown && fits(args) ? { kind: "call", tool, arguments: args } : { kind: "call", tool };
}

function isEmpty(value: Json | undefined): boolean {
  return value === null || value === "" || (Array.isArray(value) && value.length === 0);
}
