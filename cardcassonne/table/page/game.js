// Steps through the frames in `game`. The address holds the frame and the view, for a reload or Back.
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 4"];
const LISTED = 3; // mistakes, before the fold
const { frames, names, deciding } = game;
const last = frames.length - 1;
let at = 0, revealed = false; // until then, nothing tells of what is still to come

const says = (frame) => (sees(frame.seat) && frame.secret) || frame.says;
const mark = (text, kind = "") => html("b", { class: `mark ${kind}` }, text);

function moment(step, ...words) {
  const button = html("button", { class: "moment" }, words);
  button.onclick = () => { go(step); byId("start").scrollIntoView(); };
  return button;
}

function listMoments() {
  const told = (step) => `Round ${frames[step].round}: ${says(frames[step])} `;
  const mistakes = game.mistakes.filter((step) => sees(frames[step].seat)).map((step) =>
    moment(step, mark(frames[step].advice.mark), told(step), frames[step].advice.cost));
  const more = mistakes.slice(LISTED);
  fill(
    "moments",
    deciding && [html("h2", {}, "The deciding moment"), moment(deciding.step, told(deciding.step), deciding.says)],
    html("h2", {}, viewer === EVERYONE ? "The mistakes, worst first" : `The mistakes made by ${names[viewer]}, worst first`),
    mistakes.length ? mistakes.slice(0, LISTED) : html("p", {}, "No move was a clear mistake."),
    more.length && html("details", {}, html("summary", {}, `${more.length} more`), more),
  );
}

function chart() {
  const area = byId("chart"), left = 36, right = area.clientWidth - 22, top = 16, bottom = 150;
  const x = (step) => left + ((right - left) * step) / Math.max(last, 1);
  const y = (chance) => bottom - (bottom - top) * chance;
  const label = (text, x, y) => svg("text", { x, y: y + 4 }, text);
  const upright = (step, more) => svg("line", { x1: x(step), x2: x(step), y1: top, y2: bottom, ...more });
  const levels = [0, 0.5, 1].map((level) =>
    [svg("line", { x1: left, x2: right, y1: y(level), y2: y(level) }), label(`${level * 100}%`, 16, y(level))]);
  const rounds = roundStarts.filter((_, round) => round % Math.ceil(roundStarts.length / 10) === 0)
    .map((start) => [upright(start), label(`R${frames[start].round}`, x(start) + 8, bottom + 11)]);
  const lines = names.map((_, seat) => svg("polyline", {
    class: `seat-${seat}`,
    "stroke-dasharray": DASHES[seat],
    points: frames.slice(0, revealed ? undefined : at + 1).map((frame, step) => `${x(step)},${y(frame.chances[seat])}`).join(" "),
  }));
  // Each line is named at the present move, the lowest first and none on top of another.
  const chances = frames[at].chances;
  let height = Infinity;
  const tags = [...names.keys()].sort((a, b) => chances[a] - chances[b]).map((seat) => {
    height = Math.max(8, Math.min(y(chances[seat]), height - 15));
    return svg("g", { class: `tag seat-${seat}` }, svg("circle", { cx: x(at) + 10, cy: height, r: 8 }), label(seat + 1, x(at) + 10, height));
  });
  const turning = revealed && deciding &&
    [upright(deciding.step, { id: "turning" }), label("deciding", Math.min(x(deciding.step), right - 6), 5)];
  fill("chart", levels.flat(), rounds.flat(), turning, lines, upright(at, { id: "now" }), tags);
  area.onclick = ({ clientX }) => go(Math.round((last * (clientX - area.getBoundingClientRect().left - left)) / (right - left)));
}

// A mistake is drawn on the table from before it, beside the better move.
function draw(frame) {
  const advice = sees(frame.seat) && frame.advice, table = advice?.moves ? frames[at - 1] : frame;
  const withheld = frame.advice && !advice && html("small", {}, "To see this move judged, choose its player's view.");
  byId("where").textContent = frame.where;
  fill("says", revealed && at === deciding?.step && mark("Deciding moment", "deciding"), says(frame));
  fill("verdict", advice?.mark && mark(advice.mark), advice?.verdict, withheld);
  fill("table", frame.takes.length ? takesOf(frame, names) : rowsOf(table, advice?.moves));
  fill("players", playersOf(table, names, true));
  fill("options", advice && [html("h2", {}, "The moves to choose from"), ...optionsOf(advice)]);
  explainNewCards();
  chart();
  byId("back").disabled = byId("round-back").disabled = at === 0;
  byId("on").disabled = byId("round-on").disabled = at === last;
}

function go(step) {
  at = Math.max(0, Math.min(step, last));
  if (at === last && !revealed) return reveal();
  draw(frames[at]);
  const seat = viewer === EVERYONE ? "all" : viewer + 1;
  try {
    history.replaceState(null, "", `#seat=${seat}&step=${at}${revealed ? "&result" : ""}`);
  } catch {} // Safari limits how often
}

function look() {
  if (revealed && +byId("eyes").value === NOBODY) byId("eyes").value = "all";
  viewer = byId("eyes").value === "all" ? EVERYONE : +byId("eyes").value;
  byId("result").hidden = !revealed;
  byId("reveal").hidden = byId("eyes").options[0].disabled = revealed;
  if (revealed) fill("sources", game.sources && sourcesOf(game.sources, names));
  if (revealed) listMoments();
  go(at);
}

function reveal() {
  revealed = true;
  look();
  scrollTo(0, 0);
}

function followTheAddress() {
  const given = new URLSearchParams(location.hash.slice(1)), seat = given.get("seat");
  byId("eyes").value = seat === "all" ? seat : seat - 1 in names ? seat - 1 : NOBODY;
  [at, revealed] = [Math.trunc(given.get("step")) || 0, given.has("result")];
  look();
}

const roundStarts = [...frames.keys()].filter((step) => frames[step].round !== frames[step - 1]?.round);
const scorings = [...frames.keys()].filter((step) => frames[step].takes.length);
const steps = {
  back: () => at - 1,
  on: () => at + 1,
  "round-back": () => scorings.findLast((step) => step < at) ?? 0,
  "round-on": () => scorings.find((step) => step > at) ?? last,
};
const keys = {
  ArrowLeft: steps.back,
  ArrowRight: steps.on,
  ArrowUp: steps["round-back"],
  ArrowDown: steps["round-on"],
  Home: () => 0,
  End: () => last,
};
for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => go(step());
// The closed list of views takes none of these keys, or one slip would uncover every hand.
onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (keys[event.key] || (event.target === byId("eyes") && /^Page/.test(event.key))) event.preventDefault();
  if (keys[event.key]) go(keys[event.key]());
};
byId("reveal").onclick = reveal;
byId("eyes").onchange = look;
onresize = chart;
onhashchange = followTheAddress;
followTheAddress();
