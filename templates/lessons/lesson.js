// The slider and the questions of a lesson.
"use strict";

{
  const slider = document.getElementById("stop");
  const frames = document.querySelectorAll("template.frame"); // The web app asks its server instead.
  const announce = () => (slider.ariaValueText = document.getElementById("stop-label").textContent);
  if (frames.length) {
    slider.addEventListener("input", () => patchParts(frames[slider.value].content.cloneNode(true)));
  }
  document.addEventListener("patched", announce);
  announce();

  const quizzes = [...document.querySelectorAll(".quiz")];
  quizzes.forEach((quiz, place) => {
    const verdicts = [...quiz.querySelectorAll(".verdict")];
    quiz.querySelectorAll(".options > li").forEach((option, picked) => {
      const button = document.createElement("button");
      button.append(...option.childNodes);
      option.append(button);
      button.addEventListener("click", () => {
        const isRight = verdicts[picked].classList.contains("right");
        button.className = isRight ? "right" : "wrong";
        verdicts.forEach((verdict, i) => (verdict.hidden = i !== picked));
        if (isRight) quiz.querySelector("details").open = true;
      });
    });
    quiz.querySelector(".next")?.addEventListener("click", () => {
      const next = quizzes[(place + 1) % quizzes.length];
      [quiz.hidden, next.hidden] = [true, false];
      next.querySelector("h3").focus();
    });
  });
}
