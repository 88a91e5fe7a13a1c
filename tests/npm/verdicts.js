// The browser module, on the table in tests/it/verdicts.rs. Arguments: the cases, and the key of the registry in `site`.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { verify } from "../../target/npm/node.js";

const [cases, key] = [JSON.parse(process.argv[2]), process.argv[3]];
const answering = { name: "harbour", key, url: "https://harbour.example/site/index.json", index: readFileSync("site/index.json"), signature: readFileSync("site/index.json.sig") };
const silent = { ...answering, memory: { revoked: [], newest: "" }, unreachable: "it did not answer" };
const fetch = async (url) => new Response(readFileSync(`.${new URL(url).pathname}`));

for (const [file, answered, unanswered] of cases) {
  test(file, async () => {
    const named = readFileSync(`desk/${file}`, "latin1").match(/^ {2}ref: (\w+\.png)$/m)?.[1];
    const face = named && existsSync(`desk/${named}`) ? readFileSync(`desk/${named}`) : undefined;
    for (const [registry, verdict] of [[answering, answered], [silent, unanswered]]) {
      const found = await verify(readFileSync(`desk/${file}`), { face, registries: [registry], fetch });
      assert.deepEqual([found.verdict, found.ok], [verdict, ["verified", "matches"].includes(verdict)]);
    }
  });
}
