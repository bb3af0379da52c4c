using Workerd = import "/workerd/workerd.capnp";

# `workerd test` calls the worker's `test` handler, and opens no socket.
const config :Workerd.Config = (services = [(name = "agent", worker = .agent)]);

const agent :Workerd.Worker = (
  modules = [(name = "worker.js", esModule = embed "worker.js")],
  compatibilityDate = "2026-12-01",
  compatibilityFlags = ["nodejs_compat"],
);
