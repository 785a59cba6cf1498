// The style sheet shows the size picked. This keeps it in the address and in the links to other
// pages, and keeps the reader's place.
const picker = document.querySelector(".picker");

function carry(size) {
  for (const link of document.querySelectorAll("a:not([href^='#'])")) link.search = `players=${size}`;
}

const wanted = document.getElementById(`size-${new URLSearchParams(location.search).get("players")}`);
if (wanted) {
  wanted.checked = true;
  carry(wanted.value);
}

let place, offset;
for (const type of ["pointerdown", "keydown"]) {
  picker.addEventListener(type, () => {
    const headings = [...document.querySelectorAll("h2")];
    place = headings.findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
    offset = place?.getBoundingClientRect().top;
  });
}
picker.addEventListener("change", (event) => {
  if (place) scrollBy(0, place.getBoundingClientRect().top - offset);
  history.replaceState(null, "", `?players=${event.target.value}${location.hash}`);
  carry(event.target.value);
});
