// Reports what the TypeScript clients do. The first argument names a job, whose
// input is JSON on stdin and whose answer is JSON on stdout.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const require = createRequire(resolve(process.env.MCPSNAP_NPM, "package.json"));
const identity = { name: "observer", version: "1" };

const v1 = {
  ...require("@modelcontextprotocol/sdk/client/index.js"),
  ...require("@modelcontextprotocol/sdk/client/stdio.js"),
  ...require("@modelcontextprotocol/sdk/validation/ajv"),
};
const v2 = {
  ...require("@modelcontextprotocol/client"),
  ...require("@modelcontextprotocol/client/stdio"),
};

// A failure to connect is the replay's fault and not an outcome, so it throws.
async function outcome(sdk, options, server) {
  const client = new sdk.Client(identity, options);
  await client.connect(new sdk.StdioClientTransport(server));
  let stage = "list";
  try {
    const { tools } = await client.listTools();
    stage = "call";
    if (server.call) await client.callTool({ name: tools[0].name, arguments: {} });
    return "ok";
  } catch {
    return stage;
  } finally {
    await client.close();
  }
}

const jobs = {
  // For each server: how v1, v2 on the older protocol and v2 on the newer fare.
  async servers(servers) {
    const all = [];
    for (const server of servers) {
      const outcomes = await Promise.all([
        outcome(v1, {}, server),
        outcome(v2, { versionNegotiation: { mode: "legacy" } }, server),
        outcome(v2, { versionNegotiation: { mode: { pin: "2026-07-28" } } }, server),
      ]);
      all.push(outcomes.join(" "));
    }
    return all;
  },

  // For each pattern: whether it compiles as Ajv compiles it.
  patterns(patterns) {
    return patterns.map((pattern) => {
      try {
        return Boolean(new RegExp(pattern, "u"));
      } catch {
        return false;
      }
    });
  },

  // For each pattern: which of its texts it matches.
  matches(trials) {
    return trials.map(({ pattern, texts }) => texts.map((text) => new RegExp(pattern, "u").test(text)));
  },

  // For each format and value: whether the client's validator takes it.
  formats(probes) {
    const validator = new v1.AjvJsonSchemaValidator();
    const compiled = {};
    return probes.map(({ format, value }) => (compiled[format] ??= validator.getValidator({ format }))(value).valid);
  },
};

console.warn = () => {}; // Ajv remarks on each format that it does not know
const answer = await jobs[process.argv[2]](JSON.parse(readFileSync(0, "utf8")));
process.stdout.write(JSON.stringify(answer));
