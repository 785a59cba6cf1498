// Shows the frames in `game`. It knows no rule: every figure and sentence is worked out in Python.
const COLOURS = ["yellow", "red", "green", "blue"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 4"];
const { frames, names } = game;
const byId = (id) => document.getElementById(id);
let at = 0;

function maker(namespace) {
  return (tag, attributes, ...children) => {
    const node = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat().filter((child) => child || child === 0));
    return node;
  };
}
const html = maker("1999/xhtml"), svg = maker("2000/svg");
const icon = (name, kind = "") => svg("svg", { class: kind }, svg("use", { href: `#${name}` }));
const badge = (seat) => html("span", { class: `badge seat-${seat}` }, seat + 1);
const picture = (kind, label, ...parts) =>
  html("span", { class: kind, role: "img", "aria-label": label, title: label }, ...parts);

const seesAll = () => byId("eyes").value === "";
const sees = (seat) => seesAll() || byId("eyes").value === String(seat);

function piece({ card, seat, down, fresh }) {
  const state = `${down ? "down" : ""} ${fresh ? "fresh" : ""}`;
  if (card === "follower") {
    const parts = [icon("follower"), html("b", {}, seat + 1)];
    return picture(`follower seat-${seat} ${state}`, `follower of seat ${seat + 1}`, ...parts);
  }
  const known = down && seat !== null;
  const layer = known && html("i", { class: `seat-${seat}` }, seat + 1);
  const lying = known ? `, laid face down by seat ${seat + 1}` : "";
  if (!card || (down && !sees(seat))) {
    return picture(`card back ${state}`, `hidden card${lying}`, html("b", {}, "?"), layer);
  }
  const [first, second] = card.split("-");
  const [suit, kind] = COLOURS.includes(first) ? [first, second] : ["joker", first];
  let figure = +kind ? [icon("person", "figure"), html("b", {}, kind)] : icon(kind, "figure");
  if (initials.has(kind) && second !== "joker") figure = html("em", {}, initials.get(kind));
  return picture(`card ${suit} ${state}`, card + lying, icon(suit, "suit"), figure, layer);
}

function row(groups, index) {
  const colour = COLOURS[index];
  const group = ({ owner, pieces }) =>
    html("div", { class: owner === null ? "cards" : `cards claimed seat-${owner}` }, pieces.map(piece));
  return html(
    "div", { class: `row ${colour}` },
    html("b", {}, icon(colour), colour),
    html("div", { class: "cards" }, groups.map(group)),
  );
}

function stock(name, counts, unknown = 0) {
  const chip = (suit, count) => picture(`chip ${suit}`, `${count} ${suit}`, icon(suit), count);
  const chips = counts.map((count, slot) => count > 0 && chip(COLOURS[slot] ?? "joker", count));
  chips.push(unknown > 0 && picture("chip", `${unknown} hidden`, `? ${unknown}`));
  return html("span", {}, html("small", {}, name), chips.some(Boolean) ? chips : "–");
}

function player(frame, { hand, follower, herds, kept, chest, cities, unknown, score }, seat) {
  const cards = hand.map((card) => piece({ card: sees(seat) ? card : null }));
  const keptChips = [...initials].map(([name, letters], kind) =>
    kept[kind] > 0 && picture("chip joker", `${kept[kind]} ${name}`, `${letters} ${kept[kind]}`));
  const roles = [frame.dealer === seat && "dealer", frame.turn === seat && "to move"];
  return html(
    "div", { class: `player seat-${seat}` },
    html(
      "h3", {}, badge(seat),
      html("span", {}, names[seat], " ", html("small", {}, roles.filter(Boolean).join(", "))),
      html("output", { title: "Score" }, score),
    ),
    html("div", { class: "cards" }, cards, follower && piece({ card: "follower", seat })),
    html(
      "div", { class: "stock" },
      stock("Herds", herds),
      seesAll() || frame.open_chests ? stock("Chest", chest, unknown) : stock("Chest", [], cities),
      kept.some(Boolean) && html("span", {}, html("small", {}, "Kept"), keptChips),
    ),
  );
}

function options({ seat, mark, verdict, options }) {
  const heading = html("h2", {}, `The best moves for seat ${seat + 1}`);
  if (!sees(seat)) {
    return [heading, html("p", { class: "note" }, "They would give away its hand.")];
  }
  const figure = ([value, range]) => html("td", {}, value, html("small", {}, range));
  const line = (option) => html(
    "tr", { class: option.played ? "played" : "" },
    html("td", {}, html(
      "div", { class: "cards" }, piece({ card: option.card, seat }),
      html("span", {}, option.text, option.played && html("b", {}, " (played)")),
    )),
    figure(option.win), figure(option.lost),
  );
  const headings = ["Move", "Win chance", "Points lost"].map((text) => html("th", {}, text));
  return [
    heading,
    html("p", {}, mark && html("b", { class: "mark" }, mark), verdict),
    html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, options.map(line))),
  ];
}

function sum({ lines, total }, seat) {
  const line = ([text, points]) => html("tr", {}, html("td", {}, text), html("td", {}, points));
  const head = html("tr", {}, html("th", {}, badge(seat), " ", names[seat]), html("th", {}, total));
  return html("table", { class: "sum" }, head, lines.map(line));
}

const says = (frame) => (frame.secret && sees(frame.secret.seat) ? frame.secret : frame).says;
// What a move cost would give away its player's hand.
const moments = () => game.moments
  .map((each) => (each.cost && !sees(frames[each.frame].advice.seat) ? { ...each, cost: "" } : each))
  .filter(({ cost, swing }) => cost || swing);
const letter = (index) => String.fromCharCode(65 + (index % 26));

function moment({ frame, cost, swing }, index) {
  const { round, advice } = frames[frame], mark = cost && html("b", { class: "mark" }, advice.mark);
  const words = html("span", {}, mark, [`Round ${round}:`, says(frames[frame]), cost, swing].join(" "));
  const button = html("button", {}, html("b", {}, letter(index)), words);
  button.onclick = () => { go(frame); byId("says").scrollIntoView({ block: "center" }); };
  return html("li", {}, button);
}

function chart() {
  const area = byId("chart"), left = 36, right = area.clientWidth - 22, top = 26, bottom = 160;
  const x = (index) => left + ((right - left) * index) / (frames.length - 1);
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
    points: frames.map((frame, index) => `${x(index)},${y(frame.chances[seat])}`).join(" "),
  }));
  // Each line is named at the present move, the lowest first and none on top of another.
  const chances = frames[at].chances;
  let height = Infinity;
  const tags = [...names.keys()].sort((a, b) => chances[a] - chances[b]).map((seat) => {
    height = Math.min(y(chances[seat]), height - 15);
    return disc(`seat seat-${seat}`, seat + 1, x(at) + 10, Math.max(height, 8));
  });
  // The key moments' letters make room for each other too, and a line leads to each one's move.
  const listed = moments(), gap = Math.min(17, (right - left) / listed.length);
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
    go(Math.round(part * (frames.length - 1)));
  };
}

function go(index) {
  at = Math.max(0, Math.min(index, frames.length - 1));
  const frame = frames[at], advice = frame.advice;
  byId("where").textContent = frame.where;
  byId("says").textContent = says(frame);
  byId("rows").replaceChildren(...frame.rows.map(row));
  byId("seats").replaceChildren(...frame.seats.map((each, seat) => player(frame, each, seat)));
  const sums = frame.sums ? [html("h2", {}, "The scoring"), ...frame.sums.map(sum)] : [];
  byId("detail").replaceChildren(...(advice ? options(advice) : sums));
  if (frames.length === 1) return;
  byId("moments").replaceChildren(...moments().map(moment));
  byId("back").disabled = byId("round-back").disabled = at === 0;
  byId("on").disabled = byId("round-on").disabled = at === frames.length - 1;
  chart();
}

const roundStarts = [...frames.keys()].filter((index) => frames[index].round !== frames[index - 1]?.round);
const steps = {
  back: () => at - 1,
  on: () => at + 1,
  "round-back": () => roundStarts.findLast((start) => start < at) ?? 0,
  "round-on": () => roundStarts.find((start) => start > at) ?? Infinity,
};
const keys = {
  ArrowLeft: steps.back,
  ArrowRight: steps.on,
  ArrowUp: steps["round-back"],
  ArrowDown: steps["round-on"],
  Home: () => 0,
  End: () => Infinity,
};
for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => go(step());
onkeydown = (event) => {
  const taken = event.altKey || event.ctrlKey || event.metaKey || frames.length === 1;
  const choosing = event.target === byId("eyes") && /Up|Down/.test(event.key);
  if (!keys[event.key] || taken || choosing) return;
  event.preventDefault();
  go(keys[event.key]());
};
byId("eyes").onchange = onresize = () => go(at);
go(0);
