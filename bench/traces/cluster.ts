import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const LOOPBACK = "127.0.0.1";
const SETTINGS = {
  "spark.ui.enabled": false,
  "spark.master.rest.enabled": false,
  "spark.driver.host": LOOPBACK,
  "spark.driver.bindAddress": LOOPBACK,
  "spark.scheduler.minRegisteredResourcesRatio": 1,
  "spark.cores.max": 2,
  // A dead worker's blocks are given up at once.
  "spark.shuffle.io.maxRetries": 0,
};

/** A process with a group of its own, so that what it starts can be ended with it. */
export class Started {
  readonly #child: ChildProcess;
  readonly closed: Promise<unknown[]>;
  stdout = "";
  stderr = "";

  constructor(command: string, args: readonly string[], env: NodeJS.ProcessEnv) {
    this.#child = spawn(command, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const name of ["stdout", "stderr"] as const) {
      this.#child[name]?.setEncoding("utf8").on("data", (text) => {
        this[name] += text;
      });
    }
    this.closed = once(this.#child, "close");
  }

  async logged(pattern: RegExp): Promise<RegExpExecArray> {
    for (;;) {
      const found = pattern.exec(this.stdout + this.stderr);
      if (found) return found;
      if (this.#child.exitCode !== null) throw new Error(`It ended before ${pattern}:\n${this.stderr}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  kill(): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
  }
}

/** A standalone Spark cluster with two workers of one core each. */
export class Cluster {
  readonly workers: Started[] = [];
  readonly #all: Started[] = [];
  readonly #folder: string;
  readonly #home: string;
  readonly #env: NodeJS.ProcessEnv;
  #url = "";

  /** @param jobs Whether they take seconds, as in a test, or minutes. */
  constructor(python: string, folder: string, jobs: "brief" | "long") {
    this.#folder = folder;
    this.#home = execFileSync(python, ["-c", "import pyspark; print(pyspark.__path__[0])"]).toString().trim();
    mkdirSync(folder);
    const memory = { "spark.executor.memory": jobs === "brief" ? "512m" : "1g" };
    const settings = Object.entries({ ...SETTINGS, ...memory }).map((setting) => `${setting.join(" ")}\n`);
    writeFileSync(join(folder, "spark-defaults.conf"), settings.join(""));
    this.#env = {
      ...process.env,
      SPARK_HOME: this.#home,
      SPARK_CONF_DIR: folder,
      SPARK_LOCAL_DIRS: folder,
      SPARK_LOCAL_IP: LOOPBACK,
      SPARK_LOCAL_HOSTNAME: LOOPBACK,
      PYSPARK_PYTHON: python,
      // In a brief job the optimising compiler doesn't pay.
      JAVA_TOOL_OPTIONS: `${jobs === "brief" ? "-XX:TieredStopAtLevel=1 " : ""}-XX:+UseSerialGC -Djava.io.tmpdir=${folder}`,
    };
  }

  async start(): Promise<void> {
    // The master and the workers can't turn their status pages off, so those take a free port on loopback.
    const local = ["--host", LOOPBACK, "--port", "0", "--webui-port", "0"];
    const master = this.#run("spark-class", ["org.apache.spark.deploy.master.Master", ...local]);
    [this.#url] = await master.logged(/spark:\/\/127\.0\.0\.1:\d+(?=\s)/);
    for (const name of ["a", "b"]) {
      const own = ["--cores", "1", "--memory", "1g", "--work-dir", join(this.#folder, name)];
      this.workers.push(
        this.#run("spark-class", ["org.apache.spark.deploy.worker.Worker", ...local, ...own, this.#url]),
      );
    }
    await Promise.all(this.workers.map((worker) => worker.logged(/Successfully registered/)));
  }

  submit(args: readonly string[]): Started {
    return this.#run("spark-submit", ["--master", this.#url, ...args]);
  }

  async stop(): Promise<void> {
    for (const each of this.#all) each.kill();
    await Promise.all(this.#all.map(({ closed }) => closed));
  }

  #run(script: string, args: readonly string[]): Started {
    const started = new Started(join(this.#home, "bin", script), args, this.#env);
    this.#all.push(started);
    return started;
  }
}
