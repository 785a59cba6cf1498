// Draws a frame. It knows no rule: every figure and verdict is worked out in Python.
const COLOURS = ["yellow", "red", "green", "blue"];
const NOBODY = -1, EVERYONE = null;
const byId = (id) => document.getElementById(id);
let viewer = NOBODY; // whose hidden cards are shown
const sees = (seat) => viewer === EVERYONE || (viewer === seat && seat !== NOBODY);

function maker(namespace) {
  return (tag, attributes, ...children) => {
    const node = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat(2).filter((child) => child || child === 0));
    return node;
  };
}
const html = maker("1999/xhtml"), svg = maker("2000/svg");
const icon = (name, kind = "") => svg("svg", { class: kind }, svg("use", { href: `#${name}` }));
const badge = (seat) => html("span", { class: `badge seat-${seat}` }, seat + 1);
const picture = (kind, label, ...parts) =>
  html("span", { class: kind, role: "img", "aria-label": label, title: label }, ...parts);
const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);
const gained = (take) => total(take.sums.map(([, points]) => points));
const fill = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));

function face({ card, seat, down }) {
  if (card === "follower") {
    return picture(`follower seat-${seat}`, `follower of seat ${seat + 1}`, icon("follower"), html("b", {}, seat + 1));
  }
  if (!card || (down && !sees(seat))) return picture("card back", "hidden card", html("b", {}, "?"));
  const node = byId("faces").content.getElementById(card).firstElementChild.cloneNode(true);
  node.dataset.about = topics.get(card);
  node.title = node.getAttribute("aria-label");
  return node;
}

function piece({ card, seat = NOBODY, down = false, fresh = false }) {
  const node = face({ card, seat, down });
  node.classList.toggle("down", down);
  node.classList.toggle("fresh", fresh);
  if ((down || fresh) && seat !== NOBODY && card !== "follower") {
    node.append(html("i", { class: `seat-${seat}` }, seat + 1));
    node.setAttribute("aria-label", `${node.getAttribute("aria-label")}, laid by seat ${seat + 1}`);
  }
  return node;
}

// `moves` are marked at the ends of their rows.
function rowsOf({ rows, worths }, moves = []) {
  const group = ({ owner, pieces }) =>
    html("div", { class: owner === NOBODY ? "cards" : `cards claimed seat-${owner}` }, pieces.map(piece));
  const marked = (move) => html("span", { class: `move ${move.label}` }, piece(move.piece), move.label);
  return html("div", { class: "rows" }, COLOURS.map((colour, row) => html(
    "div", { class: `row ${colour}`, role: "group", "aria-label": `The ${colour} row` },
    html("b", {}, icon(colour), colour),
    html("div", { class: "cards" }, rows[row].map(group), moves.filter((move) => move.row === row).map(marked)),
    worths && html("span", { class: "worth" }, worths[row]),
  )));
}

function stock({ herds, chest, cities, kept }, isOpen) {
  const chips = (counts, noun) => counts.map((count, slot) => {
    const suit = COLOURS[slot] ?? "joker";
    return count > 0 && picture(`chip ${suit}`, `${noun}: ${count} ${suit}`, icon(suit), count);
  });
  const known = isOpen ? chest : [], unknown = cities - total(known);
  return html(
    "div", { class: "stock" },
    total(herds) > 0 && [icon("animal", "of"), ...chips(herds, "herd")],
    cities > 0 && [icon("city", "of"), ...chips(known, "chest")],
    unknown > 0 && picture("chip", `chest: ${unknown} hidden`, unknown),
    newKinds.map((name, kind) => kept[kind] > 0 && html("span", { class: "chip joker" }, `${kept[kind]} ${name}`)),
  );
}

// A follower beside a name is still to be placed.
function playersOf(frame, names, withHands) {
  return html("div", { class: "players" }, frame.seats.map((own, seat) => html(
    "div", { class: `player seat-${seat} ${frame.turn === seat ? "moving" : ""} ${viewer === seat ? "own" : ""}` },
    html("h3", {}, badge(seat), html("span", { class: "name" }, names[seat]), own.follower && piece({ card: "follower", seat }), html("output", { title: "Score" }, own.score)),
    withHands && html("div", { class: "cards" }, own.hand.map((card) => piece({ card: sees(seat) && card }))),
    stock(own, frame.chests || viewer === EVERYONE),
  )));
}

// Each take's cards with their arithmetic, the viewer's first.
function takesOf({ takes }, names) {
  const line = ([text, points]) => html("tr", {}, html("td", {}, text), html("td", {}, points || ""));
  const seats = [...takes.keys()].sort((a, b) => (b === viewer) - (a === viewer));
  return html("div", { class: "takes" }, seats.map((seat) => html(
    "div", { class: `take seat-${seat}` },
    html("h3", {}, badge(seat), names[seat], html("output", {}, gained(takes[seat]) > 0 && "+", gained(takes[seat]))),
    html("div", { class: "cards" }, takes[seat].cards.map((card) => piece({ card }))),
    html("table", {}, takes[seat].sums.map(line)),
  )));
}

// A bar for each player, the winner first.
function sourcesOf(sources, names) {
  const points = names.map((_, seat) => Object.values(sources).map((each) => each[seat]));
  const gains = points.map((own) => total(own.filter((each) => each > 0))), words = Object.keys(sources);
  const part = (value, n) => value !== 0 && html(
    "span", { class: `source-${n} ${value < 0 ? "loss" : ""}`, style: `flex: ${Math.abs(value)}`, title: words[n] }, value);
  const bars = [...names.keys()].sort((a, b) => total(points[b]) - total(points[a])).map((seat) => [
    html("h3", {}, badge(seat), names[seat], html("output", {}, total(points[seat]))),
    html("div", { class: "bar", style: `width: ${(100 * gains[seat]) / Math.max(1, ...gains)}%` }, points[seat].map(part)),
  ]);
  const legend = words.map((each, n) => html("span", { class: `source-${n}` }, each));
  return html("div", { class: "sources" }, bars, html("div", { class: "legend" }, legend));
}

const tableOf = (headings, rows) =>
  html("table", {}, html("thead", {}, html("tr", {}, headings.map((text) => html("th", {}, text)))), html("tbody", {}, rows));

function optionsOf({ options, order }) {
  const line = ({ text, cells, played }) => html(
    "tr", { class: played ? "played" : "" },
    html("td", {}, text, played && html("b", {}, " (played)")),
    cells.map(([value, range]) => html("td", {}, value, html("small", {}, range))),
  );
  return [tableOf(["Move", "Win chance", "Points lost"], options.map(line)), html("p", { class: "note" }, order)];
}

// The rules of those new cards that are in sight.
function explainNewCards() {
  const shown = [...document.querySelectorAll(".card.new")].map((card) => card.dataset.about);
  for (const rule of byId("new-cards").children) rule.hidden = !shown.includes(rule.dataset.kind);
}
