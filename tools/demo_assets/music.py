"""Three loops in F major."""

from synth import Track, bass, celesta, noise, normalised, piano, pitch

CHORDS = {
    "F": "F2 A3 C4 F4",
    "Am": "A2 A3 C4 E4",
    "Bb": "Bb2 Bb3 D4 F4",
    "Bbm": "Bb2 Bb3 Db4 F4",
    "C": "C3 G3 C4 E4",
    "C7": "C3 G3 Bb3 E4",
    "Dm": "D3 A3 D4 F4",
    "Gm": "G2 G3 Bb3 D4",
}

# A bar is its chord and one note a beat; a dash lets the last note ring.
WALTZ = """
    F A4 C5 F5 | Am E5 - C5  | Bb D5 F5 D5 | F C5 - -   | Gm Bb4 D5 G5 | Dm F5 - A4   | Gm Bb4 A4 G4 | C7 C5 - -
  | F A4 C5 F5 | Am A5 - E5  | Bb F5 G5 F5 | Bbm Db5 - - | F C5 F5 A4  | Gm Bb4 - D5  | C7 C5 E4 G4  | F F4 - -
"""
EMLYN = """
    F C5 C5 C5 | Am E5 - -   | Bb D5 D5 D5 | F A4 - -   | Gm Bb4 Bb4 Bb4 | Dm F5 - D5 | Bb D5 C5 Bb4 | C G4 - -
  | F C5 C5 C5 | Am A5 - -   | Bb G5 F5 D5 | Bbm F5 - Db5 | F C5 C5 C5  | Gm D5 - Bb4 | C7 A4 - G4   | F F4 - -
"""
RAIN = """
    Dm - A4 - | Bb F5 - D5 | F - C5 - | C E5 - - | Dm - A4 D5 | Bb F5 - G5 | Gm D5 - - | Am - E5 -
"""


def arrange(score, beat, accompany, lead, late=0):
    """Plays a score in three time. The third beat of the tune comes `late` seconds late."""
    bars = [bar.split() for bar in score.split("|")]
    track = Track(len(bars) * 3 * beat)
    for index, (chord, *tune) in enumerate(bars):
        start = index * 3 * beat
        accompany(track, start, beat, [pitch(note) for note in CHORDS[chord].split()])
        for count, note in enumerate(tune):
            if note != "-":
                track.add(start + count * beat + late * (count == 2), lead(pitch(note)), 0.5 if count else 0.6)
    return track.in_a_room()


def oom_pah_pah(track, start, beat, chord):
    track.add(start, bass(chord[0]), 0.45)
    for count in (1, 2):
        for note in chord[1:]:
            track.add(start + count * beat, bass(note), 0.09)


def broken_chord(track, start, beat, chord):
    for count, note in enumerate(chord):
        track.add(start + count * beat / 2, piano(note), 0.2 if count else 0.3)


def sounds():
    yield "music/waltz", normalised(arrange(WALTZ, 0.6, oom_pah_pah, celesta), 0.6)
    yield "music/emlyn", normalised(arrange(EMLYN, 0.8, broken_chord, piano, late=0.1), 0.6)
    rain = arrange(RAIN, 1.25, broken_chord, celesta) + 0.06 * noise(30, 500, 4000)
    yield "music/rain", normalised(rain, 0.5)
