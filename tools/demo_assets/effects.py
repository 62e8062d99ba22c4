"""The sound effects."""

from synth import Track, burst, celesta, normalised, pitch, spoon


def strokes(late):
    return Track(2).add(0, spoon()).add(0.55, spoon()).add(1.1 + late, spoon()).samples


def clatter():
    track = Track(2.8).add(0, spoon()).add(0.45, spoon(), 0.7)
    for bounce, at in enumerate((1.5, 1.68, 1.8, 1.89, 1.95, 2.0)):
        track.add(at, spoon()[:: 2 + bounce % 2], 0.6 - 0.08 * bounce).add(at, burst(0.05, 1500, 6000), 0.3)
    return track.samples


def bang():
    track = Track(1.4).add(0, burst(0.35, 80, 3000)).add(0, burst(0.6, 30, 140), 0.6)
    for shard, at in enumerate((0.12, 0.2, 0.33, 0.41, 0.6)):
        track.add(at, spoon()[:: 3 + shard % 3], 0.16)
    return track.samples


def sounds():
    effects = {
        "doorbell": Track(3).add(0, celesta(pitch("A5"))).add(0.45, celesta(pitch("F5"))).samples,
        "relay": Track(0.3).add(0, burst(0.04, 900, 5000)).add(0.09, burst(0.06, 500, 3000), 0.7).samples,
        "switch": Track(0.8).add(0, burst(0.05, 800, 4000), 0.6).add(0.07, burst(0.6, 40, 300)).samples,
        "bang": bang(),
        "clatter": clatter(),
        "strokes": strokes(late=0),
        "late-strokes": strokes(late=0.1),
    }
    for name, samples in effects.items():
        yield f"sfx/{name}", normalised(samples, 0.5)
