// On the study site, a lesson's Back leads to the question or the list that it was opened from.
document.getElementById("back").addEventListener("click", (event) => {
  if (history.length < 2 || !document.referrer.startsWith(new URL("..", location.href))) return;
  event.preventDefault();
  history.back();
});
// The lesson's own links only scroll, so that Back is still one step.
for (const link of document.querySelectorAll(".cover nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const heading = Object.assign(document.querySelector(link.hash), { tabIndex: -1 });
    heading.scrollIntoView();
    heading.focus();
  });
}
