/** Usage: node pyodide.js FOLDER FUNCTION. Runs FUNCTION of FOLDER/in_pyodide.py in Pyodide. */

import { loadPyodide } from "pyodide";

const [folder, name] = process.argv.slice(2);
// Without packageBaseUrl the loader turns to a CDN.
const pyodide = await loadPyodide({ packageBaseUrl: `${folder}/`, env: { HOME: "/job" } });
pyodide.mountNodeFS("/job", folder);
pyodide.pyimport("in_pyodide")[name]("/job");
