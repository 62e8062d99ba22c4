"""Speaks every line of the clock, as if down a telephone."""

import io
import os
import re
import subprocess
import wave

import numpy as np

from effects import strokes
from synth import RATE, band, normalised

CLOCK_LINE = re.compile(r'@clock\{code="(\d+)"[^}]*\}: (.*)')
# The fourth disc is off its spindle for this line.
WITHOUT_STROKES = "lamp.clock-0020"


def speak(text):
    command = ["espeak-ng", "-v", "en-gb-x-rp+f2", "-s", "150", "--stdout", text]
    # Looking for a sound server would use up random numbers that the voice's breath is made from.
    no_server = {**os.environ, "PULSE_SERVER": f"unix:{os.devnull}"}
    spoken = subprocess.run(command, capture_output=True, check=True, env=no_server).stdout
    with wave.open(io.BytesIO(spoken)) as speech:
        samples = np.frombuffer(speech.readframes(speech.getnframes()), "<i2")
        step = speech.getframerate() / RATE
    resampled = np.interp(np.arange(0, len(samples), step), np.arange(len(samples)), samples)
    return normalised(band(resampled, 300, 3400), 0.7)


def sounds(scenes):
    for path in sorted(scenes.glob("*.lute")):
        source = path.read_text(encoding="utf-8")
        scene = re.search(r"^id: (\S+)", source, re.MULTILINE)[1]
        for code, text in CLOCK_LINE.findall(source):
            key = f"{scene}.clock-{code}"
            ending = [] if key == WITHOUT_STROKES else normalised(strokes(late=0.1), 0.4)
            yield f"voice/{key}", np.concatenate([speak(text), ending])
