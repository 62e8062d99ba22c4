"""Instruments, a mixing track and the Ogg writer."""

import subprocess

import numpy as np

RATE = 32000
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def pitch(note):
    """The frequency of a note written like `A4` or `Bb3`."""
    semitone = SEMITONES[note[0]] + {"b": -1, "#": 1}.get(note[1], 0)
    return 440 * 2 ** ((semitone - 9) / 12 + int(note[-1]) - 4)


def times(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def struck(frequency, seconds, partials, attack=0.004):
    """Decaying sines; each partial is (ratio, loudness, decay time)."""
    t = times(seconds)
    tone = sum(gain * np.sin(2 * np.pi * frequency * ratio * t) * np.exp(-t / decay) for ratio, gain, decay in partials)
    return tone * np.minimum(1, t / attack) * np.minimum(1, (seconds - t) / (seconds * 0.3))


def celesta(frequency):
    return struck(frequency, 2.5, [(1, 1, 0.8), (2, 0.18, 0.4), (4, 0.08, 0.12)])


def piano(frequency):
    return struck(frequency, 3.5, [(n, 1 / n**1.9, 1.4 / n**0.8) for n in range(1, 7)], attack=0.008)


def bass(frequency):
    return struck(frequency, 1.8, [(1, 1, 0.6), (2, 0.4, 0.35), (3, 0.12, 0.2)], attack=0.012)


def spoon():
    """A teaspoon on a milk bottle."""
    return struck(pitch("C6"), 0.7, [(1, 1, 0.13), (2.32, 0.35, 0.06), (4.25, 0.15, 0.025)], attack=0.001)


def band(samples, low, high):
    """Keeps the frequencies from `low` to `high`. The ends still join, if they did."""
    frequency = np.maximum(np.fft.rfftfreq(len(samples), 1 / RATE), 1)
    gain = 1 / (1 + (low / frequency) ** 4) / (1 + (frequency / high) ** 4)
    return np.fft.irfft(np.fft.rfft(samples) * gain, len(samples))


def noise(seconds, low, high, seed=0):
    return normalised(band(np.random.default_rng(seed).standard_normal(len(times(seconds))), low, high), 1)


def burst(seconds, low, high):
    return noise(seconds, low, high) * np.exp(-times(seconds) * 7 / seconds)


def normalised(samples, peak):
    return samples * peak / np.abs(samples).max()


class Track:
    """Whatever runs past the end comes back at the start, so music loops without a seam."""

    def __init__(self, seconds):
        self.samples = np.zeros(len(times(seconds)))

    def add(self, at, sound, gain=1):
        start = round(at * RATE)
        self.samples[np.arange(start, start + len(sound)) % len(self.samples)] += sound * gain
        return self

    def in_a_room(self):
        size = len(self.samples)
        echo = np.fft.irfft(np.fft.rfft(self.samples) * np.fft.rfft(burst(2.2, 200, 3000), size), size)
        return normalised(self.samples, 1) + normalised(echo, 0.25)


def save_ogg(samples, path):
    pcm = (samples * 32767).astype("<i2").tobytes()
    command = ["oggenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--quality=2", "--serial=1"]
    subprocess.run([*command, "--output", str(path), "-"], input=pcm, check=True)
