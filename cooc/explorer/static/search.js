// Suggestions as one types, the cursor at a query's mistake, and / to reach the search box.
// Every page also works without this.
const box = document.getElementById("search");

if (box.dataset.mistakeAt) {
  const at = [...box.value].slice(0, box.dataset.mistakeAt).join("").length;
  box.focus();
  box.setSelectionRange(at, at);
}

box.addEventListener("input", async () => {
  const start = box.value;
  const words = await (await fetch("/suggest?" + new URLSearchParams({ start }))).json();
  if (start === box.value) {
    document.getElementById("suggestions").replaceChildren(...words.map((word) => new Option(word, word)));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    box.focus();
  }
});
