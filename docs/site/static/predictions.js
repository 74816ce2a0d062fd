// Compares a guess with the result when the reader opens it. The page holds all of the words.

/** The number in a text, which may be typed on a Chinese or Japanese keyboard, or NaN. */
function readNumber(text) {
  const plain = text.normalize("NFKC").replace(/[−ー—–]/g, "-").replace("。", ".");
  return Number.isFinite(Number(plain)) ? Number(plain) : NaN;
}

/** The guess on a card, and its outcome. The outcome is missing if there is no usable guess. */
function judge(card) {
  const input = card.querySelector(":checked, [type=text]");
  const guess = input?.value.trim();
  if (!guess) return {};
  if (input.type === "radio") return { guess, outcome: guess };
  if (!card.dataset.answer) return { guess, outcome: "words" };
  const error = readNumber(guess) - Number(card.dataset.answer);
  if (Number.isNaN(error)) return { guess };
  if (error === 0) return { guess, outcome: "right" };
  const isClose = Math.abs(error) <= Number(card.dataset.within) * (1 + 1e-9);
  return { guess, outcome: isClose ? "close" : error > 0 ? "high" : "low" };
}

for (const result of document.querySelectorAll("details[data-guess]")) {
  const card = document.getElementById(result.dataset.guess);
  const status = card.querySelector("[role=status]");

  function update() {
    const { guess, outcome } = judge(card);
    for (const part of result.querySelectorAll("[data-outcome]")) {
      part.hidden = part.dataset.outcome !== outcome;
    }
    for (const part of result.querySelectorAll(".typed")) part.textContent = guess;
    const note = card.disabled ? status.dataset.final : "";
    status.textContent = guess && !outcome ? status.dataset.notANumber : note;
  }

  card.addEventListener("change", update);
  result.addEventListener("toggle", () => {
    card.disabled = Boolean(judge(card).outcome);
    update();
  });
}
