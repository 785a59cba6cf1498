// The style sheet shows the size picked. This keeps it in the address, and keeps the reader's place.
const picker = document.querySelector(".picker");
const address = () => new URL(location.href);
const wanted = document.getElementById(`size-${address().searchParams.get("players")}`);
if (wanted) wanted.checked = true;

let place, offset;
for (const type of ["pointerdown", "keydown"]) {
  picker.addEventListener(type, () => {
    const shared = [...document.querySelectorAll("h2, section > h3")];
    place = shared.findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
    offset = place?.getBoundingClientRect().top;
  });
}
picker.addEventListener("change", (event) => {
  if (place) scrollBy(0, place.getBoundingClientRect().top - offset);
  const url = address();
  url.searchParams.set("players", event.target.value);
  history.replaceState(null, "", url);
});
