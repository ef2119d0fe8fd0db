/** The site's entry point. */

import "./styles/tokens.css";
import "./styles/base.css";
import "../../splitbench/document/old_browser.css";
import "../../splitbench/document/stripes/stripes.css";
import "../../splitbench/document/scrolling.css";
import "./styles/components.css";
import "./styles/shell.css";
import "./styles/navigation.css";
import "./styles/picker.css";
import { start } from "./runtime/index.js";
import { mountChosen } from "./shell/chosen.js";
import { mountEditor } from "./shell/editor.js";
import { mountPicker } from "./shell/picker.js";
import { mountReloading } from "./shell/reloading.js";
import { mountSharing } from "./shell/share.js";
import { mountSource } from "./shell/source.js";
import { mountStatus } from "./shell/status.js";
import { mountTeaching } from "./shell/teaching.js";
import { mountTheme } from "./shell/theme.js";
import { mountViews } from "./shell/views.js";

start();
mountTheme();
mountEditor();
mountSource();
mountPicker();
// Before the views, so that Python hears of new settings before it is asked to use them.
mountTeaching();
mountChosen();
mountViews();
mountStatus();
mountSharing();
mountReloading();
