/** Usage: node pyodide.js FOLDER FUNCTION. Runs FUNCTION of FOLDER/in_pyodide.py in Pyodide. */

import { loadPyodide } from "pyodide";

const [folder, name] = process.argv.slice(2);
// Bytecode without the column of each instruction is about a sixth smaller.
const env = { HOME: "/job", PYTHONNODEBUGRANGES: "1" };
// Without packageBaseUrl the loader turns to a CDN.
const pyodide = await loadPyodide({ packageBaseUrl: `${folder}/`, env });
pyodide.mountNodeFS("/job", folder);
pyodide.pyimport("in_pyodide")[name]("/job");
