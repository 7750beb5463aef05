#!/usr/bin/env node
// Runs the binary of mcpsnap for this platform, and ends as that does.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { optionalDependencies, version } = require("./package.json");

const windows = process.platform === "win32";
const name = `@mcpsnap/${process.platform}-${process.arch}`;

// Status 2 is that of mcpsnap for a job that it could not do.
function fail(message) {
  console.error(`mcpsnap: ${message}`);
  process.exit(2);
}

function findBinary() {
  if (!(name in optionalDependencies)) {
    fail(`this package has no binary for ${process.platform} on ${process.arch}; build one with go install github.com/mcpsnap/mcpsnap/cmd/mcpsnap@latest`);
  }
  try {
    return require.resolve(`${name}/${windows ? "mcpsnap.exe" : "mcpsnap"}`);
  } catch {
    return fail(`its binary is in the optional package ${name}@${version}, which is not installed; install again on this machine, without --omit=optional`);
  }
}

// The handlers come first, so that no signal can end the launcher and leave the binary running.
// On Windows the console tells the binary itself, and kill() would end it before it has stopped its servers.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", windows ? "SIGBREAK" : "SIGQUIT"]) {
  process.on(signal, () => windows || child.kill(signal));
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run the binary in ${name}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // Node.js outlives some signals, such as SIGPIPE. A shell would report this status for them.
  process.exit(status ?? 128 + constants.signals[signal]);
});
