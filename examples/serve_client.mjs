// A Node client of `cardscript serve`. It loads a card, supplies the function that the card calls,
// and plays three games at once. Usage: node serve_client.mjs [PATH_TO_CARDSCRIPT]

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const script = `
extern action heat -> Int
card "Heat Wave" { cost {R}; type Sorcery; spell { lose_life(target(opponent), heat) } }`;
const functions = { heat: () => 4 };

const server = spawn(process.argv[2] ?? "cardscript", ["serve"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const pending = new Map();
let lastId = 0;

const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const call = (method, params) =>
  new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject });
    send({ id: lastId, method, params });
  });

createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === "function.call") {
    return send({ id, result: functions[params.name](...params.arguments) });
  }
  const { resolve, reject } = pending.get(id);
  pending.delete(id);
  error ? reject(new Error(error.message)) : resolve(result);
});

async function play(library, seed) {
  const players = ["Ann", "Bo"].map((name) => ({ name, deck: "16 Mountain\n24 Heat Wave" }));
  let { game, decision, outcome } = await call("game.new", { library, players, seed });
  while (decision) {
    const play = decision.options.findIndex(({ kind }) => kind === "play" || kind === "cast");
    const option = play < 0 ? decision.default : play;
    ({ decision, outcome } = await call("game.answer", { game, option }));
  }
  const { turn } = await call("game.observe", { game, viewer: "public" });
  await call("game.drop", { game });
  console.log(`Game ${seed}: ${players[outcome.winner].name} wins in turn ${turn}`);
}

try {
  const scripts = [{ name: "heat.card", text: script }];
  const { library } = await call("library.load", { scripts, functions: ["heat() -> Int"] });
  await Promise.all([1, 2, 3].map((seed) => play(library, seed)));
} finally {
  server.stdin.end();
}
