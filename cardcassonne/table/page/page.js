// Steps through the frames in `game`. The address holds the frame and the view, for a reload or Back.
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 4"];
const { frames, names } = game;
const last = frames.length - 1;
let at = 0;

// A seat's view tells nothing of what is still to come.
const hindsight = () => viewer === null || at === last;
const says = (frame) => (frame.secret && sees(frame.secret.seat) ? frame.secret : frame).says;
// What a move cost would give away its player's hand.
const moments = () => game.moments
  .filter(({ frame }) => hindsight() || frame <= at)
  .map((each) => (each.cost && !sees(frames[each.frame].advice.seat) ? { ...each, cost: "" } : each))
  .map((each) => (hindsight() ? each : { ...each, key: false, swing: "" }))
  .filter(({ cost, swing }) => cost || swing);
const keyMoments = () => moments().filter(({ key }) => key);
const letter = (index) => String.fromCharCode(65 + index);
const markOf = (advice) => advice.mark && html("b", { class: "mark" }, advice.mark);

function moment({ frame, cost, swing }, label) {
  const { round, advice } = frames[frame];
  const words = [`Round ${round}:`, says(frames[frame]), cost, swing].join(" ");
  const button = html("button", {}, label && html("b", {}, label), html("span", {}, cost && markOf(advice), words));
  button.onclick = () => { go(frame); byId("says").scrollIntoView({ block: "center" }); };
  return html("li", {}, button);
}

function listMoments() {
  const mistakes = moments().filter(({ cost }) => cost), [summary, list] = byId("more").children;
  byId("later").hidden = hindsight();
  byId("more").hidden = !mistakes.length;
  const whose = viewer === null ? "" : ` of seat ${viewer + 1}`;
  const heading = `All mistakes${whose}${hindsight() ? "" : " so far"} (${mistakes.length})`;
  const content = heading + keyMoments().length;
  if (content === list.dataset.content) return; // which keeps the keyboard's place in the lists
  [summary.textContent, list.dataset.content] = [heading, content];
  byId("moments").replaceChildren(...keyMoments().map((each, index) => moment(each, letter(index))));
  list.replaceChildren(...mistakes.map((each) => moment(each)));
}

function chart() {
  const area = byId("chart"), left = 36, right = area.clientWidth - 22, top = 26, bottom = 160;
  const x = (index) => left + ((right - left) * index) / last;
  const y = (chance) => bottom - (bottom - top) * chance;
  const label = (text, x, y) => svg("text", { x, y: y + 4 }, text);
  const disc = (kind, text, cx, cy) =>
    svg("g", { class: kind }, svg("circle", { cx, cy, r: 8 }), label(text, cx, cy));
  const levels = [0, 0.5, 1].flatMap((level) => [
    svg("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
    label(`${level * 100}%`, 16, y(level)),
  ]);
  const upright = (index, more) => svg("line", { x1: x(index), x2: x(index), y1: top, y2: bottom, ...more });
  const every = Math.ceil(roundStarts.length / 12);
  const rounds = roundStarts.filter((_, round) => round % every === 0).flatMap((start) =>
    [upright(start), label(`R${frames[start].round}`, x(start) + 8, bottom + 11)]);
  const lines = names.map((_, seat) => svg("polyline", {
    class: `seat-${seat}`,
    "stroke-dasharray": DASHES[seat],
    points: frames.slice(0, hindsight() ? undefined : at + 1).map((frame, index) => `${x(index)},${y(frame.chances[seat])}`).join(" "),
  }));
  // Each line is named at the present move, the lowest first and none on top of another.
  const chances = frames[at].chances;
  let height = Infinity;
  const tags = [...names.keys()].sort((a, b) => chances[a] - chances[b]).map((seat) => {
    height = Math.min(y(chances[seat]), height - 15);
    return disc(`seat seat-${seat}`, seat + 1, x(at) + 10, Math.max(height, 8));
  });
  // The key moments' letters make room for each other too, and a line leads to each one's move.
  const listed = keyMoments(), gap = Math.min(17, (right - left) / listed.length);
  let across = -Infinity;
  const marks = listed.map(({ frame }, index) => {
    across = Math.min(Math.max(x(frame), across + gap), right - gap * (listed.length - 1 - index));
    const mark = disc("moment", letter(index), across, 9);
    mark.prepend(svg("line", { x1: across, y1: 17, x2: x(frame), y2: top }));
    mark.onclick = (event) => { event.stopPropagation(); go(frame); };
    return mark;
  });
  area.replaceChildren(...levels, ...rounds, ...lines, upright(at, { id: "now" }), ...marks, ...tags);
  area.onclick = ({ clientX }) => {
    const part = (clientX - area.getBoundingClientRect().left - left) / (right - left);
    go(Math.round(part * last));
  };
}

function explain({ advice, sums }) {
  let verdict = [], detail = [];
  if (advice && sees(advice.seat)) {
    verdict = [markOf(advice) || "", advice.verdict];
    detail = [html("h2", {}, `The moves of seat ${advice.seat + 1}`), ...moveTable(advice, advice.seat)];
  } else if (advice) {
    verdict = [html("small", {}, "To judge this move would give away its player's hand.")];
  } else if (sums) {
    detail = [html("h2", {}, "The scoring"), ...sumTables(sums, names)];
    byId("tables").open = true;
  }
  byId("verdict").replaceChildren(...verdict);
  byId("detail").replaceChildren(...detail);
}

function go(index) {
  at = Math.max(0, Math.min(index, last));
  viewer = byId("eyes").value === "" ? null : +byId("eyes").value;
  const frame = frames[at];
  byId("where").textContent = frame.where;
  byId("says").textContent = says(frame);
  drawTable(frame, names);
  explain(frame);
  if (!last) return;
  for (const each of document.querySelectorAll(".hindsight")) each.hidden = !hindsight();
  byId("back").disabled = byId("round-back").disabled = at === 0;
  byId("on").disabled = byId("round-on").disabled = at === last;
  listMoments();
  chart();
  try {
    history.replaceState(null, "", `#${viewer === null ? "" : `seat=${viewer + 1}&`}step=${at}`);
  } catch {} // Safari limits how often
}

function followTheAddress() {
  const given = new URLSearchParams(location.hash.slice(1)), seat = given.get("seat") - 1;
  if (seat in names && last) byId("eyes").value = seat;
  go(Math.trunc(given.get("step")) || 0);
}

const roundStarts = [...frames.keys()].filter((index) => frames[index].round !== frames[index - 1]?.round);
const scorings = [...frames.keys()].filter((index) => frames[index].sums);
const steps = {
  back: () => at - 1,
  on: () => at + 1,
  "round-back": () => scorings.findLast((index) => index < at) ?? 0,
  "round-on": () => scorings.find((index) => index > at) ?? last,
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
  if (event.altKey || event.ctrlKey || event.metaKey || !last) return;
  if (keys[event.key] || (event.target === byId("eyes") && /^Page/.test(event.key))) event.preventDefault();
  if (keys[event.key]) go(keys[event.key]());
};
byId("eyes").onchange = onresize = () => go(at);
onhashchange = followTheAddress;
followTheAddress();
