import {check, KeyNeeded} from "./checker.js";
import {accept, dismiss, refresh, retype} from "./draft.js";
import {drawCards, drawUnderlines} from "./view.js";

const CHECK_DELAY_MS = 300;
const RETRY_DELAY_MS = 5000;
const TYPING_PAUSE_MS = 1000; // Typing with no longer pause than this is undone as one step.
const MOST_UNDO_STEPS = 500;
const EXAMPLE = "Last summer I have visited my aunt, who live in a small village. She is very good " +
  "in cooking and gave me many useful advices.\n\nI would like to go there again, but it depends of " +
  "the weather. I am realy looking forward to see her.";

const element = (id) => document.getElementById(id);
const input = element("text");
const cards = element("cards");

let draft = {text: "", findings: []};
let place = 0; // The current finding is the first that ends at or after this offset.
const past = [];
const future = [];
let lastTyped = -Infinity;
let timer;
let request;

const open = () => draft.findings.filter((finding) => !finding.dismissed);
const current = () => open().findLast((finding) => finding.start <= place && place <= finding.end) ??
  open().find((finding) => finding.end >= place) ?? open().at(-1);

function say(message, failed = false) {
  element("status").textContent = message;
  element("status").classList.toggle("failed", failed);
}

function draw() {
  const findings = open();
  const cardHadFocus = cards.contains(document.activeElement);
  drawUnderlines(element("underlines"), draft.text, findings, current());
  drawCards(cards, draft.text, findings, current());
  element("undo").disabled = !past.length;
  element("accept-all").disabled = !findings.length;
  element("copy").disabled = !draft.text;
  element("empty").hidden = Boolean(draft.text);
  if (cardHadFocus) focusCard();
}

function focusCard() {
  (cards.querySelector(".current [name=accept]") ?? input).focus({preventScroll: true});
}

function reveal() {
  cards.querySelector(".current")?.scrollIntoView({block: "nearest"});
  document.querySelector("mark.current")?.scrollIntoView({block: "nearest"});
}

function show(next) {
  draft = next;
  if (input.value !== draft.text) {
    input.value = draft.text;
    input.setSelectionRange(place, place);
  }
  draw();
  checkAfter(CHECK_DELAY_MS);
}

function checkAfter(delay) {
  clearTimeout(timer);
  request?.abort();
  timer = setTimeout(checkNow, delay);
}

async function checkNow() {
  const {signal} = request = new AbortController();
  const slow = setTimeout(() => say("Checking…"), CHECK_DELAY_MS);
  try {
    const findings = await check(draft.text, element("key").value, signal);
    if (signal.aborted) return;
    if (JSON.stringify(refresh(draft, findings)) !== JSON.stringify(draft)) {
      draft = refresh(draft, findings);
      draw();
    }
    const count = open().length;
    say(draft.text.trim() && `${count || "No"} suggestion${count === 1 ? "" : "s"}`);
  } catch (error) {
    if (signal.aborted) return;
    say(error.message, true);
    if (error instanceof KeyNeeded) element("key-form").hidden = false;
    else checkAfter(RETRY_DELAY_MS);
  } finally {
    clearTimeout(slow);
  }
}

function change(next, typedAt = -Infinity) {
  const stillTyping = typedAt >= 0 && typedAt - lastTyped < TYPING_PAUSE_MS;
  if (!stillTyping) past.push({draft, place});
  if (past.length > MOST_UNDO_STEPS) past.shift();
  future.length = 0;
  lastTyped = typedAt;
  show(next);
}

function travel(from, to) {
  if (!from.length) return;
  to.push({draft, place});
  const step = from.pop();
  place = step.place;
  lastTyped = -Infinity;
  show(step.draft);
}

function select(finding) {
  if (!finding) return;
  place = finding.start;
  input.setSelectionRange(finding.end, finding.end);
  draw();
  focusCard();
  reveal();
}

function move(step) {
  const findings = open();
  select(findings.at((findings.indexOf(current()) + step) % findings.length));
}

function settle(action) {
  const finding = current();
  place = finding.start;
  change(action === "accept" ? accept(draft, [finding]) : dismiss(draft, finding));
  reveal();
}

input.addEventListener("input", (event) => {
  const next = retype(draft, input.value);
  const pasted = event.inputType === "insertFromPaste";
  // After a paste, start from its first suggestion rather than its last.
  place = input.selectionStart - (pasted ? Math.max(0, next.text.length - draft.text.length) : 0);
  change(next, pasted ? -Infinity : event.timeStamp);
});

// The browser's own history knows nothing of accepted suggestions, so ours takes its place.
input.addEventListener("beforeinput", (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  if (event.inputType === "historyUndo") travel(past, future);
  else travel(future, past);
});

function followCaret() {
  const before = current();
  place = input.selectionStart;
  if (current() === before) return;
  draw();
  cards.querySelector(".current")?.scrollIntoView({block: "nearest"});
}
input.addEventListener("click", followCaret);
input.addEventListener("keyup", (event) => {
  if (/^(Arrow|Home|End|Page)/.test(event.key)) followCaret();
});

cards.addEventListener("click", (event) => {
  const card = event.target.closest("li");
  if (event.target.name) settle(event.target.name);
  else if (card && !card.matches(".current")) select(open()[card.dataset.index]);
});

document.addEventListener("keydown", (event) => {
  if (event.target === element("key")) return;
  const inCard = cards.contains(event.target);
  const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (event.key === "F8") move(event.shiftKey ? -1 : Number(inCard));
  else if (shortcut === "y" || (shortcut === "z" && event.shiftKey)) travel(future, past);
  else if (shortcut === "z") travel(past, future);
  else if (!inCard) return;
  else if (event.key === "ArrowDown") move(1);
  else if (event.key === "ArrowUp") move(-1);
  else if (event.key === "Delete" || event.key === "Backspace") settle("dismiss");
  else if (event.key === "Escape") input.focus({preventScroll: true});
  else return;
  event.preventDefault();
});

element("undo").addEventListener("click", () => travel(past, future));
element("accept-all").addEventListener("click", () => change(accept(draft, open())));
element("example").addEventListener("click", () => change(retype(draft, EXAMPLE)));

element("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(draft.text);
    say("Copied");
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    input.select();
    say(document.execCommand("copy") ? "Copied" : "The text is selected, ready to copy.");
  }
});

element("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  event.target.hidden = true;
  checkAfter(0);
});

show(retype(draft, input.value));
