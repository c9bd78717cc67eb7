"""Renders the picture under each recipe in the docs: `python3 docs/pictures/recipes.py target/release/multiplane`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent
RECIPE = re.compile(r"```toml\n(version = 1\n(?:(?!```).)*)```\s+!\[[^\]]*\]\((pictures/[\w-]+\.webp)\)", re.DOTALL)


def render(binary: str, scene: str, picture: Path) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".toml", dir=DOCS.parent / "assets") as file:
        file.write(scene)
        file.flush()
        flags = ["--size", "640x320", "--time", "3", "--renderer", "gpu", "-o", "-", "--duration", "1", "--fps", "1"]
        pixels = subprocess.run([binary, "render", file.name, *flags], check=True, stdout=subprocess.PIPE).stdout
    source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", "640x320", "-i", "-"]
    subprocess.run(["ffmpeg", "-y", "-v", "error", *source, "-quality", "85", picture], input=pixels, check=True)


if __name__ == "__main__":
    for page in sorted(DOCS.glob("*.md")):
        for recipe, name in RECIPE.findall(page.read_text()):
            render(sys.argv[1], recipe, DOCS / name)
