"""Draws and synthesises everything under demo/assets.

    python3 tools/demo_assets [pictures] [sounds]

Needs Pillow and numpy, and for sounds espeak-ng and oggenc. Debian 12's python3-pil,
python3-numpy, espeak-ng and vorbis-tools give the committed files byte for byte.
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

import cast
import closeups
import effects
import music
import places
import voice
from synth import save_ogg

DEMO = Path(__file__).resolve().parents[2] / "demo"


def target(name):
    path = DEMO / "assets" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def pictures():
    for module in (places, cast, closeups):
        for name, canvas in module.pictures():
            canvas.save(target(f"{name}.png"))


def sounds():
    for name, samples in (*music.sounds(), *effects.sounds(), *voice.sounds(DEMO / "scenes")):
        save_ogg(samples, target(f"{name}.ogg"))


JOBS = {"pictures": pictures, "sounds": sounds}
for job in sys.argv[1:] or JOBS:
    if job not in JOBS:
        sys.exit(__doc__)
    JOBS[job]()
