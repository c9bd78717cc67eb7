"""Renders the pictures under the commands of art.md, maps.md and video.md: `python3 docs/pictures/commands.py target/release/multiplane`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLATFORMER = HERE.parent.parent / "assets" / "platformer"
LAYERS = ("sky", "mountains", "hills", "forest")


def save_webp(picture: Path, name: str) -> None:
    subprocess.run(["ffmpeg", "-y", "-v", "error", "-i", picture, "-quality", "85", HERE / f"{name}.webp"], check=True)


def main(binary: str, scratch: Path) -> None:
    def render(name: str, *inputs: str | Path) -> None:
        picture = scratch / "picture.png"
        subprocess.run([binary, "render", *inputs, "--size", "640x360", "--time", "3", "-o", picture], check=True)
        save_webp(picture, name)

    forest = scratch / "forest"
    forest.mkdir()
    for number, layer in enumerate(LAYERS, start=1):
        shutil.copy(PLATFORMER / f"{layer}.png", forest / f"{number}-{layer}.png")
    render("art", forest)

    scene = scratch / "forest.toml"
    subprocess.run([binary, "new", forest, "-o", scene], check=True)
    snow = (HERE.parent / "art.md").read_text().split("```toml\n")[1].split("```")[0]
    scene.write_text(f"{scene.read_text()}\n{snow}")
    render("art-snow", scene)

    render("map", PLATFORMER / "meadow.tmx")
    render("video", "--demo", "winter")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
