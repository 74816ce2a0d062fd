// Written by tools/translate.py.
export default {
 "ja": {
  "The lesson is starting…": "The lesson is starting…",
  "Python is busy, so the lesson cannot start.": "Python is busy, so the lesson cannot start.",
  "Stop Python's work": "Stop Python's work",
  "Python has stopped, so the pictures cannot move.": "Python has stopped, so the pictures cannot move.",
  "This notebook is not running. Run it if it is yours, or if you trust its author.": "This notebook is not running. Run it if it is yours, or if you trust its author.",
  "Run the lesson": "Run the lesson",
  "A cell has an error, but the other cells have run.": "A cell has an error, but the other cells have run.",
  "Show the cell": "Show the cell",
  "This cell was stopped after {seconds} seconds, so that the other cells could run.": "This cell was stopped after {seconds} seconds, so that the other cells could run.",
  "It may have a loop that never ends.": "It may have a loop that never ends.",
  "If it only needs more time, click it and press Shift+Enter.": "If it only needs more time, click it and press Shift+Enter.",
  "Python crashed in this cell, so the other cells were run without it.": "Python crashed in this cell, so the other cells were run without it.",
  "To try it again, click it and press Shift+Enter.": "To try it again, click it and press Shift+Enter.",
  "Previous slide": "Previous slide",
  "Next slide": "Next slide",
  "Stop the slides": "Stop the slides",
  "Slides": "Slides",
  "Present this notebook as slides, from the selected cell": "Present this notebook as slides, from the selected cell"
 },
 "zh": {
  "The lesson is starting…": "The lesson is starting…",
  "Python is busy, so the lesson cannot start.": "Python is busy, so the lesson cannot start.",
  "Stop Python's work": "Stop Python's work",
  "Python has stopped, so the pictures cannot move.": "Python has stopped, so the pictures cannot move.",
  "This notebook is not running. Run it if it is yours, or if you trust its author.": "This notebook is not running. Run it if it is yours, or if you trust its author.",
  "Run the lesson": "Run the lesson",
  "A cell has an error, but the other cells have run.": "A cell has an error, but the other cells have run.",
  "Show the cell": "Show the cell",
  "This cell was stopped after {seconds} seconds, so that the other cells could run.": "This cell was stopped after {seconds} seconds, so that the other cells could run.",
  "It may have a loop that never ends.": "It may have a loop that never ends.",
  "If it only needs more time, click it and press Shift+Enter.": "If it only needs more time, click it and press Shift+Enter.",
  "Python crashed in this cell, so the other cells were run without it.": "Python crashed in this cell, so the other cells were run without it.",
  "To try it again, click it and press Shift+Enter.": "To try it again, click it and press Shift+Enter.",
  "Previous slide": "Previous slide",
  "Next slide": "Next slide",
  "Stop the slides": "Stop the slides",
  "Slides": "Slides",
  "Present this notebook as slides, from the selected cell": "Present this notebook as slides, from the selected cell"
 }
};
