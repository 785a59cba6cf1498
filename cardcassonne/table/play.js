// One seat's place at the table. The server says what may be played; this shows it and sends taps.
const LINK = location.pathname.replace(/\/$/, "");
const POLL_MILLISECONDS = 700;
const GONE = "The table does not answer. Your game is saved, and goes on here once the same command runs again.";
let state = null, held = null, hint = null; // `held` is the place in the hand of the card that is picked
let sending = false, sent = 0, unreachable = false;
let read = {}; // the rules and the scoring that this tab has been through
try { read = sessionStorage; } catch {} // a browser may forbid it

const isScoring = () => state.scoring && read[LINK] !== JSON.stringify(state.scoring);
const frameNow = () => (isScoring() ? state.scoring : state.now);
const isAsked = () => Boolean(frameNow().cards || frameNow().answers);
const isOver = () => state.over && !isScoring();
const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

function handOf(frame) {
  const { hand, follower } = frame.seats[state.seat];
  return follower ? [...hand, "follower"] : hand;
}

function aboutTopic(topic) {
  const entry = [...document.querySelectorAll("[data-topic]")].find((each) => each.dataset.topic === topic);
  return entry ? `${topic}: ${entry.querySelector("dd").textContent}` : "";
}

// The second tap of a double one would answer the next question.
const once = (action) => (event) => event.detail > 1 || action();

function button(attributes, action, ...children) {
  const node = html("button", attributes, ...children);
  node.onclick = once(action);
  return node;
}

function handButtons(frame) {
  return handOf(frame).map((card, place) => {
    const pick = () => { held = held === place ? null : place; draw(); focusNext(place); };
    const node = button({ class: "held", "aria-pressed": held === place }, pick, piece({ card, seat: state.seat }));
    node.disabled = !frame.cards;
    return node;
  });
}

// The prompt, a line that explains it, and the buttons below them.
function asking(frame) {
  if (isScoring()) {
    const next = () => { read[LINK] = JSON.stringify(frame); show(); };
    const gained = frame.sums[state.seat].reduce((sum, [, points]) => sum + points, 0);
    const prompt = `The round is over. You score ${gained}, and have ${frame.seats[state.seat].score} in all.`;
    return [prompt, "", [button({ class: "primary" }, next, state.over ? "Open the chests" : "Next round")]];
  }
  if (isOver()) {
    const review = html("a", { class: "button primary", href: `${LINK}/review` }, "Review the game, move by move");
    return [frame.news.at(-1)[1], state.review ? "" : "Looking back on the game…", state.review ? [review] : []];
  }
  if (frame.answers) {
    const answer = ([choice, words]) =>
      button({ class: hint?.choice === choice ? "primary" : "" }, () => send("move", choice), words);
    return [frame.question, aboutTopic(frame.topic), frame.answers.map(answer)];
  }
  if (!frame.cards) return [frame.question, "", handButtons(frame)];
  const card = frame.cards[handOf(frame)[held]];
  if (card) {
    const rows = Object.keys(card.moves), best = rows.find((row) => card.moves[row][0] === hint?.choice);
    const where = rows.length > 1 && !best ? "a row" : `the ${COLOURS[best ?? rows[0]]} row`;
    return [`Tap ${where} for your ${card.words}${card.down ? ", face down" : ""}.`, aboutTopic(card.topic), handButtons(frame)];
  }
  const { follower, ...cards } = frame.cards, down = Object.values(cards).some((each) => each.down);
  const what = [Object.keys(cards).length && "a card", follower && "your follower"].filter(Boolean).join(" or ");
  const about = [down && "Your next card goes face down, in any row.", follower && "Your follower claims a row's cards."];
  return [`Your turn: tap ${what}.`, about.filter(Boolean).join(" "), handButtons(frame)];
}

function offerRows(card) {
  byId("rows").classList.toggle("choosing", Boolean(card));
  for (const [index, [move, words]] of Object.entries(card?.moves ?? {})) {
    const best = hint?.choice === move, text = best ? `Best: ${words}` : words;
    const attributes = { class: best ? "worth best" : "worth", "aria-label": `${COLOURS[index]} row: ${text}` };
    byId("rows").children[index].querySelector(".worth").replaceWith(button(attributes, () => send("move", move), text));
  }
}

function fill(id, children) {
  byId(id).hidden = !children.length;
  byId(id).replaceChildren(...children);
}

function draw() {
  const frame = frameNow(), [prompt, about, choices] = asking(frame);
  const names = state.names.map((name, seat) => (seat === state.seat ? "you" : name));
  viewer = state.seat;
  drawTable(frame, names);
  offerRows(frame.cards?.[handOf(frame)[held]]);
  byId("where").textContent = isOver() ? "The end" : frame.where;
  document.title = `${isAsked() ? "Your turn: " : ""}Cardcassonne, seat ${state.seat + 1}`;
  fill("scores", frame.seats.map(({ score }, seat) => html("span", {}, badge(seat), seat === viewer && " you", " ", score)));
  const review = isOver() && state.review ? [html("h2", {}, "Luck and skill"), html("p", {}, withCode(state.review))] : [];
  const heading = html("h2", {}, isOver() ? "The end's scoring" : "The takes");
  fill("sums", frame.sums.length ? [heading, ...sumTables(frame.sums, names), ...review] : []);
  const follow = hint?.options && button({ class: "primary" }, () => send("move", hint.choice), "Play it");
  byId("advice").replaceChildren(...(hint ? [hint.verdict, follow ?? ""] : []));
  fill("options", hint?.options ? moveTable(hint, viewer) : []);
  byId("told").hidden = !frame.news.length || isOver();
  byId("prompt").textContent = prompt;
  byId("about").textContent = about;
  byId("choices").replaceChildren(...choices);
  byId("hint").disabled = !isAsked();
  byId("undo").hidden = !state.can_undo;
}

function focusNext(place = 0) {
  const rows = [...document.querySelectorAll("#rows button")];
  const choices = byId("choices").querySelectorAll(":is(button, a):not(:disabled)");
  if (!byId("rules").open) (rows[0] ?? choices[place])?.focus();
}

// Another table than before, rather than another card in hand.
function show(before) {
  held = hint = null;
  draw();
  focusNext();
  if (JSON.stringify(frameNow()) === JSON.stringify(before)) return;
  fill("news", frameNow().news.map(([seat, words]) => html("li", { class: `seat-${seat}` }, words)));
  document.querySelector("main").scrollTop = 0;
}

function receive(next) {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  if (!state && next.is_new && !read.rules) byId("rules").showModal();
  const before = state && frameNow();
  state = next;
  show(before);
}

function trouble(words) {
  byId("trouble").hidden = !words;
  if (byId("trouble").textContent !== words) byId("trouble").textContent = words;
}

async function ask(path, options) {
  const response = await fetch(`${LINK}/${path}`, options).catch(() => null);
  if (response?.ok) return response.json();
  throw new Error(response ? await response.text() : GONE);
}

async function send(action, choice) {
  if (sending) return;
  [sending, sent] = [true, sent + 1];
  document.body.ariaBusy = true;
  try {
    const answer = await ask(action, { method: "POST", body: JSON.stringify({ number: state.number, choice }) });
    trouble("");
    if (action === "hint") takeHint(answer);
    else receive(answer);
  } catch (error) {
    trouble(error.message);
    hint = null;
    draw();
    focusNext();
  }
  document.body.ariaBusy = sending = false;
}

// The best card is picked, and its row marked, so that Enter follows the hint.
function takeHint(answer) {
  const frame = frameNow(), best = answer.options[0].card;
  [hint, held] = [answer, best ? handOf(frame).indexOf(best) : null];
  draw();
  document.querySelector(".best, #choices .primary").focus({ preventScroll: true });
}

// Others' moves, and this seat's own from another tab.
async function poll() {
  const before = sent, wasSending = sending;
  try {
    const next = await ask("state");
    if (unreachable || byId("trouble").textContent === GONE) trouble("");
    if (!wasSending && before === sent) receive(next);
    unreachable = false;
  } catch (error) {
    unreachable = true;
    trouble(error.message);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

byId("hint").onclick = () => {
  if (sending) return;
  hint = { verdict: "Trying the moves on many deals…" };
  draw();
  document.querySelector("main").scrollTop = 0;
  send("hint");
};
byId("undo").onclick = once(() => send("undo"));
byId("help").onclick = () => byId("rules").showModal();
byId("rules").onclose = () => { read.rules = true; focusNext(); };
onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || byId("rules").open || !state) return;
  if (event.repeat && /^(Enter| |u)$/i.test(event.key)) return event.preventDefault();
  const shortcut = byId({ h: "hint", u: "undo", r: "help" }[event.key.toLowerCase()]);
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const group = [...event.target.closest("#rows, #choices")?.querySelectorAll("button") ?? []];
  if (shortcut && !shortcut.hidden) shortcut.click();
  else if (event.key === "Escape" && held !== null) byId("choices").children[held].click();
  else if (step && group.length > 1) {
    event.preventDefault();
    group.at((group.indexOf(event.target) + step) % group.length).focus();
  }
};
poll();
