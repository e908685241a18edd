// The entry point. Starts the lab, and each widget that the page has.

import { all } from "../view/dom.js";
import { showChallenge } from "./challenge.js";
import { showCircuit } from "./circuit.js";
import { showEmbedded } from "./embedded.js";
import { markExercise } from "./exercise.js";
import { showLab } from "./lab-page.js";
import { offerLiveRun } from "./live.js";
import { showRuleWidget } from "./rule-widget.js";

/** @param {URL} root the site's */
export function start(root) {
  for (const lab of all("#lab.lab")) showLab(lab, root);
  for (const host of all("[data-embedded]")) showEmbedded(host, root);
  all(".film-actions").forEach(offerLiveRun);
  all(".challenge[data-goal]").forEach(showChallenge);
  all("[data-circuit]").forEach(showCircuit);
  all("[data-rule-widget]").forEach(showRuleWidget);
  all("[data-exercise]").forEach(markExercise);
}
