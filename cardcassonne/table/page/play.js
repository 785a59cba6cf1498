// One person's place at the table. The server says what may be played; this shows it and sends taps.
const LINK = location.pathname.replace(/\/$/, "");
const POLL = 700, PATIENCE = 4000, RESEND = 15000, DOUBLE_TAP = 500; // milliseconds
const STALE = 409, TOO_EARLY = 425;
const GONE = "The table does not answer. Your game is saved, and goes on here when it is back.";
let state = null, drawn = null; // what the server last said, and which screen was last drawn
let held = null, hint = null; // `held` is the place in the hand of the card that is picked
let pending = null, sent = 0; // the action that is on its way, and how many there have been
let read = {}; // the screens that this tab has been through
try { read = sessionStorage; } catch {} // a browser may forbid it

const onScreen = () => state.screens.find(({ key }) => !read[LINK + key]) ?? state.screens.at(-1);
const isLast = (frame) => frame === state.screens.at(-1);
const isAsked = (frame) => Boolean(frame.cards || frame.answers);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

function handOf({ seats, seat }) {
  return seats[seat].follower ? [...seats[seat].hand, "follower"] : seats[seat].hand;
}

function ruleFor(topic) {
  const entry = [...document.querySelectorAll("[data-kind], [data-topic]")]
    .find(({ dataset }) => (dataset.kind ?? dataset.topic) === topic);
  return entry && `${topic}: ${entry.querySelector("dd").textContent}`;
}

// The second tap of a double one would land on whatever has come in the first one's place.
let lastTap = null;
function once(action) {
  return (tap) => {
    const isRepeat = tap.detail && lastTap?.detail && tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP &&
      Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) < 24;
    lastTap = tap;
    if (isRepeat) tap.preventDefault();
    else action();
  };
}

function button(attributes, onclick, ...children) {
  return Object.assign(html("button", attributes, ...children), { onclick, disabled: Boolean(pending) });
}

function handButtons(frame) {
  return handOf(frame).map((card, place) => {
    const pick = () => { [held, lastTap] = [place, null]; draw(); focusNext(place); };
    const node = button({ class: "held", "aria-pressed": held === place }, pick, piece({ card, seat: frame.seat }));
    node.disabled ||= !frame.cards && card === "follower";
    if (!frame.cards) node.onclick = null;
    return node;
  });
}

function leave(frame) {
  if (isLast(frame)) return send("again");
  read[LINK + frame.key] = true;
  show();
}

// The prompt, a line that explains it, and the buttons below them.
function asking(frame) {
  const primary = (words) => button({ class: "primary" }, once(() => leave(frame)), words);
  if (frame.end) {
    const { review } = frame.end, step = review?.step ?? 0;
    const link = html("a", { class: "button", href: `${LINK}/review#seat=${frame.seat + 1}&step=${step}&result` }, "Review the game");
    link.onclick = once(() => {});
    return ["", review ? "" : "Looking back on the game…", [primary("Play again"), review && link]];
  }
  if (frame.takes.length) {
    const prompt = `You scored ${gained(frame.takes[frame.seat])}, and have ${frame.seats[frame.seat].score} in all.`;
    return [prompt, "", [primary(frame.round === frame.rounds ? "Open the chests" : "Next round")]];
  }
  if (frame.answers) {
    const answer = ([choice, words]) =>
      button({ class: hint?.choice === choice ? "best" : "" }, once(() => send("move", { choice })), words);
    return [frame.question, ruleFor(frame.topic), frame.answers.map(answer)];
  }
  return [...turnInWords(frame), handButtons(frame)];
}

function turnInWords(frame) {
  if (!frame.cards) return [frame.question, ""];
  const name = handOf(frame)[held], card = frame.cards[name];
  if (card) {
    const rows = Object.keys(card.moves), where = rows.length > 1 ? "a row" : `the ${COLOURS[rows[0]]} row`;
    const prompt = card.down ? `Tap ${where} for your ${card.words}, face down.` : `Tap ${where} for your ${card.words}.`;
    return [prompt, ruleFor(topics.get(name))];
  }
  const { follower, ...cards } = frame.cards;
  const down = Object.values(cards).some((each) => each.down) ? "Your next card goes face down, in any row." : "";
  if (!Object.keys(cards).length) return ["Your turn: tap your follower.", ""];
  return [follower ? "Your turn: tap a card or your follower." : "Your turn: tap a card.", down];
}

function offerRows(card) {
  for (const [row, [choice, worth]] of Object.entries(card?.moves ?? {})) {
    const words = card.words === "follower" ? `Claim ${worth}` : `Make it ${worth}`;
    const isBest = hint?.choice === choice, text = isBest ? `Best: ${words}` : words;
    const attributes = { class: isBest ? "worth best" : "worth", "aria-label": `${COLOURS[row]} row: ${text}` };
    document.querySelectorAll(".worth")[row].replaceWith(button(attributes, once(() => send("move", { choice })), text));
  }
}

function ending(frame) {
  const { sources, review } = frame.end, heading = (text) => html("h2", {}, text);
  const lesson = review?.frame
    ? [heading("Your costliest move"), html("p", {}, review.says), rowsOf(review.frame, review.frame.moves)]
    : review && html("p", {}, "None of your moves was a clear mistake.");
  return [
    html("h2", { class: "outcome" }, frame.news.at(-1)[1]),
    html("p", {}, review?.verdict),
    sourcesOf(sources, frame.names),
    html("div", { id: "lesson" }, lesson),
    html("details", {}, html("summary", {}, "The chests and the end's scoring"), takesOf(frame, frame.names)),
  ];
}

function standings({ title, rows }) {
  const lines = rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))));
  return html("div", { id: "standings" }, tableOf([title, "Wins", "Points"], lines));
}

function draw() {
  const frame = onScreen(), [prompt, explained, choices] = asking(frame), { end, names, seat } = frame;
  viewer = seat;
  byId("where").textContent = end ? "The end" : `Round ${frame.round} of ${frame.rounds}`;
  document.title = isAsked(frame) ? "Your turn: Cardcassonne" : "Cardcassonne";
  fill("players", end ? standings(end.standings) : playersOf(frame, names, false));
  fill("scores", !end && playersOf(frame, names, false));
  fill("table", end ? ending(frame) : frame.takes.length ? takesOf(frame, names) : rowsOf(frame));
  offerRows(frame.cards?.[handOf(frame)[held]]);
  fill("prompt", pending ? (pending === "again" ? "Shuffling…" : "Waiting for the table…") : prompt);
  fill("about", hint?.says ?? explained);
  fill("choices", choices);
  byId("hint").hidden = !isAsked(frame);
  byId("undo").hidden = !state.can_undo;
  document.body.className = end ? "ended" : frame.key ? "scored" : "";
  explainNewCards();
}

function focusNext(place = 0) {
  const next = document.querySelector(".best") ?? document.querySelector(".rows button") ?? byId("choices").children[place];
  if (!byId("rules").open) next?.focus({ preventScroll: true });
}

// What is picked stays picked until there is another screen.
function show() {
  const frame = onScreen(), name = frame.key ?? state.turn, isAnother = name !== drawn;
  if (isAnother) held = hint = null;
  draw();
  focusNext();
  if (!isAnother) return;
  drawn = name;
  fill("news", !frame.end && frame.news.map(([seat, words]) => html("li", { class: `seat-${seat}` }, words)));
  byId("board").scrollTop = document.querySelector("main").scrollTop = 0;
}

function receive(next) {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  const isFirst = !state;
  state = next;
  show();
  if (isFirst && state.is_new && !read[LINK]) openRules();
}

function trouble(words) {
  byId("trouble").hidden = !words;
  if (byId("trouble").textContent !== words) byId("trouble").textContent = words;
}

// The status and the body. Without an answer in time, the status is 0.
async function ask(path, body, milliseconds) {
  try {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${LINK}/${path}`, { ...post, signal: milliseconds && AbortSignal.timeout(milliseconds) });
    return [response.status, await (response.ok ? response.json() : response.text())];
  } catch {
    return [0, GONE];
  }
}

// It is sent until the server answers. Since it names its turn, it counts once however often it comes.
async function send(action, more) {
  if (pending) return;
  const body = { turn: state.turn, ...more }, frame = onScreen();
  [pending, sent] = [action, sent + 1];
  draw();
  let [status, answer] = await ask(action, body, RESEND);
  const isFirstTry = status !== 0;
  while (status === 0 || status === TOO_EARLY) {
    await pause(POLL);
    [status, answer] = await ask(action, body, RESEND);
  }
  const isDone = status === 200 || (status === STALE && (action === "again" || !isFirstTry));
  if (isDone && action === "again") read[LINK + frame.key] = true;
  trouble(isDone ? "" : answer);
  const [found, latest] = status === 200 ? [status, answer] : await ask("state", null, PATIENCE);
  if (found === 200) state = latest;
  pending = null;
  show();
}

// A move may be tapped meanwhile. The best card is picked, so that a tap on its row follows the hint.
async function askForAHint() {
  if (hint || pending) return;
  const { turn } = state, wasHeld = held;
  hint = { says: "Trying the moves on many deals…" };
  draw();
  const [status, answer] = await ask("hint", { turn });
  if (state.turn !== turn || pending) return;
  hint = status === 200 ? answer : null;
  if (hint?.card && held === wasHeld) held = handOf(onScreen()).indexOf(hint.card);
  if (!hint) trouble(answer);
  show();
}

// Others' moves, and this person's own from another tab.
async function poll(wasTrouble) {
  const before = pending ? null : sent, [status, answer] = await ask("state", null, PATIENCE);
  if (status !== 200) trouble(answer);
  else if (wasTrouble || byId("trouble").textContent === GONE) trouble("");
  if (status === 200 && before === sent) receive(answer);
  setTimeout(poll, POLL, status !== 200);
}

function openRules() {
  if (state) byId("name").placeholder = onScreen().names[onScreen().seat];
  byId("rules").showModal();
}

byId("rules").onclose = () => {
  const name = byId("name").value.trim();
  [read[LINK], byId("name").value] = [true, ""];
  if (name && state) send("name", { name });
  else focusNext();
};
byId("help").onclick = openRules;
byId("hint").onclick = askForAHint;
byId("undo").onclick = once(() => send("undo"));
onclick = ({ target }) => {
  const topic = target.closest("[data-about]")?.dataset.about;
  if (topic && target.isConnected) fill("about", ruleFor(topic));
};
onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || byId("rules").open || !state) return;
  if (event.repeat && /^(Enter| |u)$/i.test(event.key)) return event.preventDefault();
  const shortcut = byId({ h: "hint", u: "undo", r: "help" }[event.key.toLowerCase()]);
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const group = [...event.target.closest(".rows, #choices")?.querySelectorAll("button, a") ?? []];
  if (shortcut && !shortcut.hidden) {
    event.preventDefault();
    shortcut.click();
  } else if (event.key === "Escape" && held !== null) {
    const place = held;
    held = null;
    draw();
    focusNext(place);
  } else if (step && group.length > 1) {
    event.preventDefault();
    group.at((group.indexOf(event.target) + step) % group.length).focus();
  }
};
poll();
