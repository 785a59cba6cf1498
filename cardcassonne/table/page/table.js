// Draws a frame. It knows no rule: every figure and sentence is worked out in Python.
// `viewer` is the seat whose knowledge is shown, or null for all cards.
const COLOURS = ["yellow", "red", "green", "blue"];
const byId = (id) => document.getElementById(id);
let viewer = null;
const sees = (seat) => viewer === null || viewer === seat;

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

function piece({ card, seat, down, fresh }) {
  const state = `${down ? "down" : ""} ${fresh ? "fresh" : ""}`;
  if (card === "follower") {
    const parts = [icon("follower"), html("b", {}, seat + 1)];
    return picture(`follower seat-${seat} ${state}`, `follower of seat ${seat + 1}`, ...parts);
  }
  const known = down && seat !== null;
  const layer = (known || fresh) && html("i", { class: `seat-${seat}` }, seat + 1);
  const lying = known ? `, laid face down by seat ${seat + 1}` : "";
  if (!card || (down && !sees(seat))) {
    return picture(`card back ${state}`, `hidden card${lying}`, html("b", {}, "?"), layer);
  }
  const [first, second] = card.split("-");
  const [suit, kind] = COLOURS.includes(first) ? [first, second] : ["joker", first];
  let figure = +kind ? [icon("person", "figure"), html("b", {}, kind)] : icon(kind, "figure");
  if (initials.has(kind) && second !== "joker") {
    figure = [html("em", {}, initials.get(kind)), html("span", { class: "name" }, kind)];
  }
  const name = card === "bonus-joker" ? "dragon or fairy" : card;
  return picture(`card ${suit} ${state}`, name + lying, icon(suit, "suit"), figure, layer);
}

function row(groups, index, worths) {
  const colour = COLOURS[index];
  const group = ({ owner, pieces }) =>
    html("div", { class: owner === null ? "cards" : `cards claimed seat-${owner}` }, pieces.map(piece));
  return html(
    "div", { class: `row ${colour}`, role: "group", "aria-label": `The ${colour} row` },
    html("b", {}, icon(colour), colour),
    html("div", { class: "cards" }, groups.map(group)),
    worths && html("span", { class: "worth" }, worths[index]),
  );
}

function stock(name, counts, unknown = 0) {
  const chip = (suit, count) => picture(`chip ${suit}`, `${count} ${suit}`, icon(suit), count);
  const chips = counts.map((count, slot) => count > 0 && chip(COLOURS[slot] ?? "joker", count));
  chips.push(unknown > 0 && picture("chip", `${unknown} hidden`, `? ${unknown}`));
  return html("span", {}, html("small", {}, name), chips.some(Boolean) ? chips : "–");
}

function player(frame, name, seat) {
  const { hand, follower, herds, kept, chest, cities, unknown, score } = frame.seats[seat];
  const cards = hand.map((card) => piece({ card: sees(seat) ? card : null }));
  const keptChips = [...initials.keys()].map((name, kind) =>
    kept[kind] > 0 && html("span", { class: "chip joker" }, `${kept[kind]} ${name}`));
  const roles = [frame.dealer === seat && "dealer", frame.turn === seat && "to move"];
  return html(
    "div", { class: `player seat-${seat}` },
    html(
      "h3", {}, badge(seat),
      html("span", {}, name, " ", html("small", {}, roles.filter(Boolean).join(", "))),
      html("output", { title: "Score" }, score),
    ),
    html("div", { class: "cards" }, cards, follower && piece({ card: "follower", seat })),
    html(
      "div", { class: "stock" },
      stock("Herds", herds),
      viewer === null || frame.open_chests ? stock("Chest", chest, unknown) : stock("Chest", [], cities),
      kept.some(Boolean) && html("span", {}, html("small", {}, "Kept"), keptChips),
    ),
  );
}

function drawTable(frame, names) {
  byId("rows").replaceChildren(...frame.rows.map((groups, index) => row(groups, index, frame.worths)));
  byId("seats").replaceChildren(...names.map((name, seat) => player(frame, name, seat)));
}

function moveTable({ options, order }, seat) {
  const figure = ([value, range]) => html("td", {}, value, html("small", {}, range));
  const line = (option) => html(
    "tr", { class: option.played ? "played" : "" },
    html("td", {}, html(
      "div", { class: "cards" }, option.card && piece({ card: option.card, seat }),
      html("span", {}, option.text, option.played && html("b", {}, " (played)")),
    )),
    figure(option.win), figure(option.lost),
  );
  const headings = ["Move", "Win chance", "Points lost"].map((text) => html("th", {}, text));
  const head = html("thead", {}, html("tr", {}, headings));
  const table = html("table", { class: "moves" }, head, html("tbody", {}, options.map(line)));
  return [table, html("p", { class: "note" }, order)];
}

function sumTables(sums, names) {
  const line = ([text, points]) => html("tr", {}, html("td", {}, text), html("td", {}, points));
  return sums.map((lines, seat) => {
    const total = lines.reduce((sum, [, points]) => sum + points, 0);
    const head = html("tr", {}, html("th", {}, badge(seat), " ", names[seat]), html("th", {}, total));
    return html("table", { class: "sum" }, head, lines.map(line));
  });
}
