"""Times `--over` with each of x264's presets, and a chat box beside flying comments. Usage: encoding.py MULTIPLANE CHAT"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import cpu_seconds

PRESETS = ("ultrafast", "superfast", "veryfast", "faster", "medium")
CLIP = ("--duration", "5", "--fps", "30", "--renderer", "cpu")


def presets(render: list[str], folder: Path) -> None:
    exact, out = folder / "exact.mp4", folder / "out.mp4"
    cpu_seconds([*render, "--crf", "0", "--preset", "ultrafast", "-o", str(exact)])
    print("| Preset | Time | Size | SSIM |\n|---|---|---|---|")
    for preset in PRESETS:
        started = time.perf_counter()
        cpu_seconds([*render, "--preset", preset, "-o", str(out)])
        seconds = time.perf_counter() - started
        report = subprocess.run(["ffmpeg", "-i", out, "-i", exact, "-lavfi", "ssim", "-f", "null", "-"], capture_output=True, text=True, check=True)
        similarity = float(re.findall(r"All:([\d.]+)", report.stderr)[-1])
        print(f"| `{preset}` | {seconds:.1f} s | {out.stat().st_size / 1e6:.2f} MB | {similarity:.4f} |")


def layouts(render: list[str], folder: Path) -> None:
    """The pictures go to ffmpeg's null format, which leaves the encoder out."""
    discard = ["--ffmpeg-option", "f=null", "-o", str(folder / "out.yuv")]
    flags = {"Flying comments": [], "A box beside the video": ["--box", "right"], "A box over the video": ["--box", "944,20,316,680"]}
    passes = [[cpu_seconds([*render, *own, *discard]) for own in flags.values()] for _ in range(5)]
    for index, name in enumerate(flags):
        print(f"{name}: {statistics.median(one[index] / one[0] for one in passes):.2f} times the CPU time of flying comments")


def main(binary: str, chat: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        video = str(folder / "video.mp4")
        cpu_seconds([binary, "render", "--demo", "ridge", chat, "--opacity", "0", *CLIP, "--crf", "10", "--preset", "ultrafast", "-o", video])
        render = [binary, "render", chat, "--over", video, "--offset", "-13", *CLIP]
        presets(render, folder)
        layouts(render, folder)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
