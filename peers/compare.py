"""Builds Multiplane and its peers, runs the workloads side by side, and prints a table.

Usage: compare.py [crowds] [features] [noop] [whole] [cpu] [video COMMENTS.xml]. It needs xvfb-run, ffmpeg and Noto Sans CJK.
PEER_TARGET_DIR moves the peers' build, PASSES repeats each run, and ONLY names workloads to run. A first build of Bevy takes
about half an hour of CPU, and NO_BEVY=1 leaves it out. `browser/run` compares PixiJS and Phaser.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("PEER_TARGET_DIR", HERE / "target"))
OURS = str(HERE.parent / "target/release/multiplane")
PASSES = int(os.environ.get("PASSES", "1"))
ONLY = os.environ.get("ONLY", "").split()
NO_BEVY = "NO_BEVY" in os.environ
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 3840x2160x24"]

# Workload, count, frames when nothing is drawn (Bevy and macroquad run a tenth of them), frames when it is.
CASES: list[tuple[str, int, int, int]] = [
    ("backdrop", 8, 0, 16),
    ("enlarged", 8, 0, 16),
    ("swarm", 100_000, 200, 5),
    ("swarm", 1_000_000, 30, 0),
    ("world", 100_000, 600, 20),
    ("world", 1_000_000, 600, 20),
    ("comments", 5_000, 300, 3),
    ("churn", 100_000, 200, 0),
    ("alike", 100_000, 200, 0),
    ("game", 100_000, 100, 3),
    ("tiles", 8, 200, 0),
    ("map", 1024, 200, 0),
]
CROWDS = ["alike", "varied", "turning", "animated", "interpolated", "game"]
FEATURES = {"children": 20_000, "flashes": 20_000, "horde": 20_000, "shadows": 20_000, "minimap": 20_000, "labels": 3_000}


def output(command: list[str]) -> str:
    # macroquad packs glyphs in a random order, and now and then outgrows the largest texture.
    for _ in range(4 if "macroquad" in " ".join(command) else 1):
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
        if done.returncode == 0:
            return done.stdout
    sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")


def build() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE.parent, check=True)
    for peer in ["floor", "macroquad", "painters"] + ([] if NO_BEVY else ["bevy"]):
        subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", str(TARGET)], cwd=HERE / peer, check=True)


def engines(workload: str, count: int, frames: int, whole: bool) -> dict[str, list[str]]:
    font = output(["fc-match", "-f", "%{file}", "Noto Sans CJK JP"])

    def run(program: list[str], length: int, *options: str) -> list[str]:
        return [*program, workload, str(count), str(max(length, 1)), "--font", font, *options]

    bevy, macroquad, floor = ([str(TARGET / f"release/peer-{name}")] for name in ("bevy", "macroquad", "floor"))
    if whole:
        chosen = {"ours": run([OURS, "bench"], frames), "ours on the CPU": run([OURS, "bench"], frames, "--renderer", "cpu")}
        chosen |= {"Bevy": run(bevy, frames), "macroquad": run(XVFB + macroquad, frames)}
    else:
        chosen = {"ours": run([OURS, "bench"], frames, "--noop")}
        if workload != "churn":
            chosen |= {"Bevy": run(bevy, frames // 10, "--noop"), "macroquad": run(XVFB + macroquad, frames // 10, "--record-only")}
        if workload in ("swarm", "world"):
            chosen["bare loop"] = run(floor, frames, "--store", "hecs" if workload == "swarm" else "sorted")
    if NO_BEVY or workload in ("backdrop", "enlarged"):
        chosen.pop("Bevy", None)
    return chosen


def rounded(number: float) -> float:
    return float(f"{number:.3g}")


# For each pass, each engine's figures.
Passes = list[dict[str, dict[str, float]]]


def measure(commands: dict[str, list[str]]) -> Passes:
    return [{name: json.loads(output(command).splitlines()[-1]) for name, command in commands.items()} for _ in range(PASSES)]


def figure(passes: Passes, name: str, key: str) -> float:
    return statistics.median(results[name][key] for results in passes)


def cell(passes: Passes, name: str) -> str:
    ratios = (results[name]["median_ms"] / results["ours"]["median_ms"] for results in passes)
    ratio = "" if name == "ours" else f" ({rounded(statistics.median(ratios)):g}x)"
    return f"{rounded(figure(passes, name, 'median_ms')):g} ms{ratio}"


def table(whole: bool) -> None:
    names = ["ours", "ours on the CPU", "Bevy", "macroquad"] if whole else ["ours", "Bevy", "macroquad", "bare loop"]
    print(f"\n| Workload | {' | '.join(names)} | our p99 | our MiB |\n{'|---' * 7}|")
    for workload, count, undrawn, drawn in (case for case in CASES if case[3 if whole else 2] and case[0] in (ONLY or case)):
        commands = engines(workload, count, drawn if whole else undrawn, whole)
        passes = measure(commands)
        cells = [cell(passes, name) if name in commands else "" for name in names]
        print(f"| {workload} {count:,} | {' | '.join(cells)} | {figure(passes, 'ours', 'p99_ms'):.3g} ms | {figure(passes, 'ours', 'peak_rss_mib'):.0f} |", flush=True)


def crowds() -> None:
    """Update and extraction, beside macroquad's update and recording."""
    ways: dict[str, list[str]] = {"ours": [], "ours, one thread": ["env", "RAYON_NUM_THREADS=1"]}
    print(f"\n| Crowd | macroquad | {' | '.join(ways)} |\n{'|---' * 4}|")
    for count, frames in ((100_000, 60), (1_000_000, 12)):
        for crowd in (crowd for crowd in CROWDS if crowd in (ONLY or CROWDS)):
            work = [crowd, str(count), str(frames)]
            commands = [[*XVFB, str(TARGET / "release/peer-macroquad"), *work, "--record-only"]]
            commands += [[*before, OURS, "bench", *work, "--no-draw"] for before in ways.values()]
            passes = [[json.loads(output(command).splitlines()[-1])["median_ms"] for command in commands] for _ in range(PASSES)]
            times = [f"{rounded(statistics.median(one[at] for one in passes)):g} ms" for at in range(len(commands))]
            cells = [f"{times[at]} ({statistics.median(one[0] / one[at] for one in passes):.1f}x)" for at in range(1, len(commands))]
            print(f"| {crowd} {count:,} | {times[0]} | {' | '.join(cells)} |", flush=True)


def features() -> None:
    """Update and extraction with one feature, beside as many plain sprites."""
    print("\n| Feature | Plain sprites | With the feature |\n|---|---|---|")
    for feature, count in FEATURES.items():
        passes = measure({name: [OURS, "bench", workload, str(count), "300", "--no-draw"] for name, workload in (("ours", "plain"), (feature, feature))})
        print(f"| {feature} {count:,} | {cell(passes, 'ours')} | {cell(passes, feature)} |", flush=True)


def cpu_renderers() -> None:
    print("\n| Workload | ours | vello_cpu | tiny-skia |\n|---|---|---|---|")
    for workload, count in (("backdrop", 8), ("enlarged", 8), ("swarm", 100_000)):
        peer = [str(TARGET / "release/peer-painters"), workload, str(count), "5"]
        commands = {"ours": [OURS, "bench", workload, str(count), "60", "--renderer", "cpu"], "vello_cpu": peer, "tiny-skia": [*peer, "--tiny-skia"]}
        passes = measure(commands)
        print(f"| {workload} {count:,} | {' | '.join(cell(passes, name) for name in commands)} |", flush=True)


def cpu_seconds(command: list[str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return spent() - before


def video(comments: str) -> None:
    """Both draw 300 frames from 13 s on. Our time includes loading. The time of an ffmpeg run that draws nothing is subtracted."""
    layout = [comments, "--line-height", "50", "--font-size", "34.5", "--merge", "5", "--max-delay", "2"]
    size, ours = ["--size", "1920x1080"], [OURS, "render", *layout, "--renderer", "cpu", "--time", "13", "--duration", "10", "--fps", "30"]
    with tempfile.TemporaryDirectory() as folder:
        subtitles, black, raw = (f"{folder}/{name}" for name in ("comments.ass", "black.mkv", "out.yuv"))
        output([OURS, "comments", *layout, *size, "-o", subtitles])
        output(["ffmpeg", "-f", "lavfi", "-i", "color=black:1920x1080:r=1:d=24", black])

        # ffmpeg's null format discards the pictures. Writing a gigabyte of them would time the machine's page cache.
        def filtered(graph: str) -> float:
            return cpu_seconds(["ffmpeg", "-ss", "13", "-i", black, "-frames:v", "300", "-vf", f"fps=30,{graph}", "-f", "null", "-"])

        def one_pass() -> tuple[float, float, float]:
            empty = filtered("null")
            libass = filtered(f"setpts=PTS+13/TB,ass={subtitles},setpts=PTS-13/TB") - empty
            drawing = cpu_seconds([*ours, *size, "--background", "none", "-o", "-"])
            return libass, drawing, cpu_seconds([*ours, "--over", black, "--ffmpeg-option", "f=null", "-o", raw]) - empty

        filtered("null")
        passes = [one_pass() for _ in range(PASSES)]
    print("\n| Over video | CPU a frame | libass over it |\n|---|---|---|")
    for index, name in enumerate(("libass", "ours, drawing", "ours, over the video")):
        cost, ratio = statistics.median(one[index] for one in passes), statistics.median(one[0] / one[index] for one in passes)
        print(f"| {name} | {cost / 0.3:.1f} ms | {ratio:.1f}x |")


def main(arguments: list[str]) -> None:
    build()
    parts = {"crowds": crowds, "features": features, "noop": lambda: table(False), "whole": lambda: table(True), "cpu": cpu_renderers}
    for name, part in parts.items():
        if name in arguments or not arguments:
            part()
    if "video" in arguments:
        video(arguments[arguments.index("video") + 1])


if __name__ == "__main__":
    main(sys.argv[1:])
