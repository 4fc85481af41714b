"""Was only ever tried alone, and so crashes at the first shot at its own fleet."""

import sys

ANSWERS = {
    "rules": "ready",
    "bship": "",
    "game": "",
    "result": "",
    "end": "",
    "quit": "",
}

shots = 0
for line in sys.stdin:
    word = line.split()[0]
    shots = 0 if word == "game" else shots
    if word == "shoot":
        print(shots % 10, shots // 10, flush=True)
        shots += 1
    elif ANSWERS[word]:
        print(ANSWERS[word], flush=True)
