"""Measures the figures of docs/performance.md that have no peer.

Usage: PASSES=5 xvfb-run -a -s '-screen 0 1280x720x24' python3 alone.py. It needs xdotool, ffmpeg and a release build.
"""

import base64
import json
import os
import random
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from compare import HERE, OURS, cell, figure, measure, output


def median_of_five(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(5))


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([OURS, *arguments], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def frame_ms(*arguments: str, frames: int = 200) -> float:
    """The difference between a long clip and one of 5 frames, which leaves loading out."""

    def clip(length: int) -> float:
        return seconds("render", *arguments, "-o", "-", "--fps", "50", "--duration", str(length / 50))

    return median_of_five(lambda: (clip(frames + 5) - clip(5)) / frames * 1000)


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


def workloads() -> None:
    """The workloads that no peer has, on both renderers. The unlit backdrop is there to compare the lights with."""
    for workload, count in (("weather", 100_000), ("floor", 100), ("lake", 100), ("backdrop", 8), ("lights", 100), ("lights", 10_000)):
        passes = measure({renderer: [OURS, "bench", workload, str(count), "10", "--renderer", renderer] for renderer in ("gpu", "cpu")})
        print(f"{workload} {count:,}: {figure(passes, 'gpu', 'median_ms'):.1f} ms on gpu, {figure(passes, 'cpu', 'median_ms'):.1f} ms on cpu")
    for workload in ("weather", "emitter"):
        passes = measure({str(count): [OURS, "bench", workload, str(count), "300", "--noop"] for count in (1000, 1_000_000)})
        print(f"{workload} with no driver:", *(f"{figure(passes, count, 'median_ms'):.3f} ms for {count};" for count in passes[0]))
    passes = measure({"ours": [OURS, "bench", "plain", "10000", "900", "--no-draw"], "game": [OURS, "bench", "survivors", "5000", "900", "--no-draw"]})
    print(f"survivors 5,000, beside 10,000 plain sprites: {cell(passes, 'game')}")


def time_and_memory(*arguments: str) -> str:
    start = time.perf_counter()
    with subprocess.Popen([OURS, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"multiplane {' '.join(arguments)} failed")
    return f"{time.perf_counter() - start:.1f} s and {usage.ru_maxrss / 1024:.0f} MiB"


def long_chat(folder: Path) -> None:
    """A Twitch chat of a million made-up messages in ten hours."""
    path, chance = folder / "chat.json", random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(2, 8))) for _ in range(5000)]
    with path.open("w") as file:
        for index in range(1_000_000):
            message = {"body": " ".join(chance.choices(words, k=chance.randint(1, 8))), "user_color": "#1E90FF"}
            comment = {"content_offset_seconds": index * 0.036, "commenter": {"display_name": chance.choice(words)}, "message": message}
            file.write(("," if index else '{"comments":[') + json.dumps(comment))
        file.write("]}")
    for command in ("check", "comments"):
        print(f"{command} on a chat of {path.stat().st_size / 1e6:.0f} MB: {time_and_memory(command, str(path))}")


def photograph(folder: Path) -> None:
    """A test pattern, whose depth map is a blurred copy of it."""
    picture, depth = str(folder / "picture.png"), str(folder / "depth.png")
    for size in ("1600x1068", "6000x4000"):
        pattern = ["ffmpeg", "-y", "-f", "lavfi", "-i", f"testsrc2=s={size}", "-frames:v", "1"]
        output([*pattern, picture])
        output([*pattern, "-vf", "format=gray,gblur=sigma=8", depth])
        print(f"--depth at {size}: {time_and_memory('render', picture, '--depth', depth, '-o', str(folder / 'out.png'))}")


def main() -> None:
    print(f"first frame of the demo: {median_of_five(first_frame):.2f} s")
    print(f"the demo at ten hours: {median_of_five(lambda: seconds('render', '--time', '36000', '-o', '-')):.2f} s")
    for demo in ("ridge", "woods", "winter", "town"):
        on_cpu, on_gpu = frame_ms("--demo", demo, "--renderer", "cpu"), frame_ms("--demo", demo, "--renderer", "gpu", frames=20)
        print(f"{demo}: {on_cpu:.1f} ms a frame on cpu, {on_gpu:.0f} ms on gpu")
    workloads()
    with tempfile.TemporaryDirectory() as folder:
        # The maps come late: a child's peak memory starts from this script's, which making the maps raises.
        for part in (long_chat, photograph, blurs, maps, zones):
            part(Path(folder))


if __name__ == "__main__":
    main()
