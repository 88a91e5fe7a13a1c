// The package in Node, whose `fetch` cannot read the modules from disk.

import { readFile } from "node:fs/promises";
import { readFilesWith } from "./modules.js";

readFilesWith(readFile);

export * from "./index.js";
