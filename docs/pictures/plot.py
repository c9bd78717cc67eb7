"""Draws the camera guide's plots from `multiplane trace`. Usage: plot.py PATH-TO-MULTIPLANE"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

WIDTH, HEIGHT, MARGIN, SECONDS = 760, 250, 28, 6
COLORS = ("#888888", "#e4572e", "#2e86ab", "#5c9e31")
DASH = "path = { speed = 400, loop = false, points = [{ to = [0, 0], wait = 0.4 }, { to = [800, 0], wait = 1.4 }, [500, 0]] }"
HOPS = "path = { speed = 200, loop = false, points = [{ to = [250, 0], jump = 150 }, [350, 0], { to = [600, -100], jump = 130 }, [1100, -100] ] }"
ROOMS = "bounds = { rooms = [{ min = [-300, -300], max = [200, 300] }, { min = [200, -300], max = [900, 300] }] }"

# For each plot: the target's motion, the axis, and each line's label and camera keys.
PLOTS: dict[str, tuple[str, int, dict[str, str]]] = {
    "framing": (DASH, 0, {"eased": "half_life = 0.25", "spring": "half_life = 0.25\nspring = true", "look-ahead": "half_life = 0.25\nlook_ahead = 0.5"}),
    "landing": (HOPS, 1, {"plain": "half_life = 0.12", "landing": "half_life = 0.12\nlanding = true"}),
    "bounds": (DASH, 0, {"a wall at 900": "half_life = 0.2\nbounds = { min = [-inf, -inf], max = [900, inf] }", "two rooms": f"half_life = 0.2\n{ROOMS}"}),
}


def trace(binary: str, motion: str, keys: str, axis: int) -> tuple[list[float], list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "scene.toml"
        scene.write_text(f"version = 1\n[camera]\nfollow = 'hero'\n{keys}\n[[sprite]]\nname = 'hero'\n{motion}\n")
        command = [binary, "trace", str(scene), "--size", "400x400", "--duration", str(SECONDS), "--fps", "30"]
        frames = [json.loads(line) for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()]
    up = -1 if axis else 1
    return [up * frame["sprites"]["hero"][axis] for frame in frames], [up * frame["camera"][axis] for frame in frames]


def svg(lines: dict[str, list[float]], quantity: str) -> str:
    low, high = min(map(min, lines.values())), max(map(max, lines.values()))
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">']
    parts.append(f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>')
    parts.append(f'<text x="{MARGIN}" y="{HEIGHT - 8}" fill="#666">{quantity} from {low + 0:.0f} to {high:.0f}, over {SECONDS} s</text>')
    for index, ((label, values), color) in enumerate(zip(lines.items(), COLORS)):
        step, scale = (WIDTH - 2 * MARGIN) / (len(values) - 1), (HEIGHT - 2 * MARGIN) / (high - low)
        points = " ".join(f"{MARGIN + n * step:.1f},{HEIGHT - MARGIN - (value - low) * scale:.1f}" for n, value in enumerate(values))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts.append(f'<text x="{MARGIN + 120 * index}" y="16" fill="{color}">{label}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main(binary: str) -> None:
    for name, (motion, axis, cameras) in PLOTS.items():
        traces = {label: trace(binary, motion, keys, axis) for label, keys in cameras.items()}
        lines = {"target": next(iter(traces.values()))[0]} | {label: camera for label, (_, camera) in traces.items()}
        Path(__file__).with_name(f"{name}.svg").write_text(svg(lines, "height" if axis else "x"))


if __name__ == "__main__":
    main(sys.argv[1])
