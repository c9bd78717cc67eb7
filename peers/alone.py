"""Measures the figures of docs/performance.md that have no peer.

Usage: xvfb-run -a -s '-screen 0 1280x720x24' python3 alone.py. It needs xdotool, and a release build.
"""

import base64
import json
import random
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from compare import HERE, OURS, output


def median_of_five(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(5))


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([OURS, *arguments], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def frame_ms(*arguments: str) -> float:
    """The difference between a clip of 305 frames and one of 5, which leaves loading out."""

    def clip(frames: int) -> float:
        return seconds("render", *arguments, "-o", "-", "--fps", "50", "--duration", str(frames / 50))

    return median_of_five(lambda: (clip(305) - clip(5)) / 0.3)


def first_frame() -> float:
    """Waits for the window's title to name the scene, which it does after the first frame."""
    start = time.perf_counter()
    with subprocess.Popen([OURS], stderr=subprocess.DEVNULL) as demo:
        while demo.poll() is None and subprocess.run(["xdotool", "search", "--name", "Multiplane:"], capture_output=True, check=False).returncode:
            time.sleep(0.005)
        demo.terminate()
        return time.perf_counter() - start


def write_map(path: Path, side: int, packed: bool) -> None:
    """Every cell holds one of 200 tiles of 16 pixels, at random."""
    ids = random.Random(1).choices(range(1, 201), k=side * side)
    if packed:
        encoded = base64.b64encode(zlib.compress(struct.pack(f"<{len(ids)}I", *ids), 1)).decode()
        data = f'<data encoding="base64" compression="zlib">{encoded}</data>'
    else:
        data = f'<data encoding="csv">{",".join(map(str, ids))}</data>'
    tile = 'tilewidth="16" tileheight="16"'
    tileset = f'<tileset firstgid="1" {tile}><image source="tiles.png"/></tileset>'
    path.write_text(f'<map width="{side}" height="{side}" {tile}>{tileset}<layer>{data}</layer></map>')


def maps(folder: Path) -> None:
    shutil.copy(HERE.parent / "assets/art/meadow.png", folder / "tiles.png")
    path = folder / "map.tmx"
    for side, packed in ((128, True), (4096, True), (4096, False)):
        write_map(path, side, packed)
        load = median_of_five(lambda: seconds("check", str(path)))
        size = json.loads(output([OURS, "check", str(path), "--json"]))["tile_bytes"] / side**2
        frame = frame_ms(str(path), "--renderer", "cpu", "--zoom", "1", "--camera", "1000,1000")
        print(f"map {side} x {side}, {'zlib' if packed else 'CSV'}: loads in {load:.2f} s, {size:.1f} bytes a tile, {frame:.1f} ms a frame")


def blurs(folder: Path) -> None:
    """One picture that fills the view, at 720p. Each time is beside that of the same scene in focus."""
    shutil.copy(HERE.parent / "assets/art/meadow.png", folder / "meadow.png")
    path = folder / "blur.toml"

    def frame_with(sigma: float, renderer: str) -> float:
        camera = f"[camera]\nfocus = {{ depth = inf, blur = {sigma} }}"
        path.write_text(f'version = 1\n{camera}\n[[sprite]]\nimage = "meadow.png"\nsize = [1280, 1280]')
        long, short = (seconds("render", str(path), "--renderer", renderer, "-o", "-", "--duration", length) for length in ("1.1", "0.1"))
        return (long - short) / 0.06

    sigmas = (0, 1, 2.9, 8, 32, 256)
    for renderer in ("cpu", "gpu"):
        passes = [[frame_with(sigma, renderer) for sigma in sigmas] for _ in range(3)]
        for at, sigma in enumerate(sigmas):
            cost, ratio = statistics.median(one[at] for one in passes), statistics.median(one[at] / one[0] for one in passes)
            print(f"blur of sigma {sigma} on --renderer {renderer}: {cost:.1f} ms a frame ({ratio:.1f}x)")


def zones(folder: Path) -> None:
    """A camera follows a target round ten zones, in a level that has ten or a thousand. A trace prints one line a second."""

    def minute_ms(count: int) -> float:
        path = folder / "zones.toml"
        hero = '[camera]\nfollow = "hero"\n[[sprite]]\nname = "hero"\npath = { speed = 300, points = [[4000, 0]] }\n'
        areas = (f"[[zone]]\ncenter = [{at % 40 * 400}, {at // 40 * 400}]\nradius = 250\nzoom = 1.5\n" for at in range(count))
        path.write_text(f"version = 1\n{hero}{''.join(areas)}")
        long, short = (seconds("trace", str(path), "--fps", "1", "--duration", length) for length in ("1260", "60"))
        return (long - short) * 50

    passes = [(minute_ms(10), minute_ms(1000)) for _ in range(5)]
    cost, ratio = statistics.median(many for _, many in passes), statistics.median(many / few for few, many in passes)
    print(f"a minute among 1,000 zones: {cost:.1f} ms ({ratio:.2f}x that among 10)")


def main() -> None:
    print(f"first frame of the demo: {median_of_five(first_frame):.2f} s")
    for renderer in ("cpu", "gpu"):
        print(f"demo on --renderer {renderer}: {frame_ms('--renderer', renderer):.1f} ms a frame")
    print(f"woods on --renderer cpu: {frame_ms('--demo', 'woods', '--renderer', 'cpu'):.1f} ms a frame")
    with tempfile.TemporaryDirectory() as folder:
        blurs(Path(folder))
        maps(Path(folder))
        zones(Path(folder))


if __name__ == "__main__":
    main()
