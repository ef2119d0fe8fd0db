/** What a view needs from the shell. `views.js` says what the shell needs from a view. */

export { amount, amountField } from "./amounts.js";
export { loadChosen } from "./chosen.js";
export { state } from "./state.js";
