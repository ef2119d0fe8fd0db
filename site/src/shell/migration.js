/** Bringing a link of an earlier release up to date, so that no other code knows of its form. */

/** @param {string} fragment */
export function parametersOf(fragment) {
  const parameters = new URLSearchParams(fragment);
  // In 0.2.0, Audit and Diff were tasks of Vocabulary, and the task stayed in other views' links.
  const task = parameters.get("task");
  parameters.delete("task");
  if (task === "audit" || task === "diff") {
    parameters.set("check", task);
    if (parameters.get("view") === "vocabulary") parameters.set("view", "check");
  }
  return parameters;
}
