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
  ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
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

// A fetch that answers from a table of responses, and needs no socket.
const replaying = (responses) => async (_, { method, body }) => {
  if (method !== "POST") return new Response(null, { status: 405 });
  const request = JSON.parse(body);
  if (request.id === undefined) return new Response(null, { status: 202 });
  const response = (request.params?.name !== "no-such" && responses[request.method]) || responses.unknown;
  const text = JSON.stringify(response).replace('"$id"', JSON.stringify(request.id));
  return new Response(text, { headers: { "content-type": "application/json" } });
};

// Uses all that a server offers, and returns what went wrong first, or "".
async function firstFailure(sdk, options, { Protocol, Responses }) {
  const client = new sdk.Client(identity, options);
  const soon = { timeout: 500 }; // for an answer that the client drops
  const call = (name) => client.callTool({ name, arguments: { n: 1 } }, ...(sdk === v1 ? [undefined, soon] : [soon]));
  try {
    await client.connect(new sdk.StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch: replaying(Responses) }), soon);
    const offered = client.getServerCapabilities();
    if (Protocol < "2026-07-28") {
      await client.ping(soon);
      if (offered.logging) await client.setLoggingLevel("info", soon);
    }
    for (const { name } of (await client.listTools({}, soon)).tools) await call(name);
    await call("no-such").catch((refusal) => {
      if (refusal.code !== -32602) throw refusal;
    });
    for (const { name, arguments: [argument] = [] } of (await client.listPrompts({}, soon)).prompts) {
      await client.getPrompt({ name }, soon);
      if (offered.completions && argument) {
        await client.complete({ ref: { type: "ref/prompt", name }, argument: { name: argument.name, value: "" } }, soon);
      }
    }
    for (const { uri } of (await client.listResources({}, soon)).resources) await client.readResource({ uri }, soon);
    await client.listResourceTemplates({}, soon);
    return "";
  } catch (failure) {
    return `${sdk === v1 ? "v1" : "v2"}: ${String(failure).replace(/\s+/g, " ")}`;
  } finally {
    await client.close();
  }
}

const jobs = {
  // For each exchange: the first failure of a client that speaks its version.
  async exchanges(exchanges) {
    const all = [];
    for (const exchange of exchanges) {
      const pin = exchange.Protocol;
      all.push(
        pin >= "2026-07-28"
          ? await firstFailure(v2, { versionNegotiation: { mode: { pin }, probe: { timeoutMs: 500 } } }, exchange)
          : (await firstFailure(v1, {}, exchange)) || (await firstFailure(v2, { versionNegotiation: { mode: "legacy" } }, exchange)),
      );
    }
    return all;
  },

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
console.debug = () => {}; // v2 remarks, on stdout, on a list that is not declared
const answer = await jobs[process.argv[2]](JSON.parse(readFileSync(0, "utf8")));
process.stdout.write(JSON.stringify(answer));
