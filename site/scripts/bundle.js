/** Reads esbuild's options as JSON and prints the files and the metafile that they give. */

import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";

const options = await json(process.stdin);
// esbuild has printed its errors by the time that it throws.
const { outputFiles, metafile } = await build({ ...options, write: false, metafile: true }).catch(
  () => process.exit(1),
);
const files = outputFiles.map(({ path, contents }) => [
  basename(path),
  Buffer.from(contents).toString("base64"),
]);
process.stdout.write(JSON.stringify({ files: Object.fromEntries(files), metafile }));
