"""Renders the comments guide's pictures from made-up chats: `python3 docs/pictures/chat.py target/release/multiplane`."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import save_webp

HERE = Path(__file__).resolve().parent
NAMES = ("otter", "heron", "badger", "lynx", "wren", "stoat", "newt")
COLORS = ("#0000ff", "#ff4500", "#2e8b57", "#daa520", "#8a2be2", "#1e90ff", "#ff69b4")
LINES = (
    "hello!",
    "that sky though",
    "where is the fox going?",
    "the far hills move more slowly than the near ones, and I could watch it all day",
    "run run run 🐾",
    "こんばんは、初見です",
    "is there a lake further on?",
    "yes, just past the trees",
    "third lap already",
    "so calm",
    "🎉🎉🎉",
    "new wallpaper",
    "wait for me",
)
PAID, GIFT = 7, 10


def twitch() -> str:
    def comment(index: int, line: str) -> dict[str, object]:
        name = NAMES[index % len(NAMES)]
        body = f"{name} subscribed at Tier 1. {line}" if index == GIFT else line
        message = {"body": body, "user_color": COLORS[index % len(COLORS)], "bits_spent": 100 * (index == PAID)}
        return {"content_offset_seconds": index / 4, "commenter": {"display_name": name}, "message": message}

    return json.dumps({"comments": [comment(index, line) for index, line in enumerate(LINES)]})


def youtube() -> str:
    def action(index: int, line: str) -> str:
        item = {"authorName": {"simpleText": NAMES[index % len(NAMES)]}, "message": {"simpleText": line}, "purchaseAmountText": {"simpleText": "$5.00"}}
        kind = "liveChatPaidMessageRenderer" if index == GIFT else "liveChatTextMessageRenderer"
        return json.dumps({"replayChatItemAction": {"videoOffsetTimeMsec": 1 + 250 * index, "actions": [{"addChatItemAction": {"item": {kind: item}}}]}})

    return "\n".join(action(index, line) for index, line in enumerate(LINES))


def bilibili() -> str:
    lines = [line for path in sorted(HERE.parent.parent.glob("assets/*.txt")) for line in path.read_text().splitlines() if "<" not in line]
    return "<i>" + "".join(f'<d p="{index / 6},1,25,16777215">{line}</d>' for index, line in enumerate(lines[:26])) + "</i>"


def bursts() -> str:
    """An hour of quiet chat, with a few bursts of comments."""
    generator = random.Random(1)
    times = [generator.uniform(0, 3600) for _ in range(3000)]
    for moment, count in ((540, 260), (1500, 420), (2280, 180), (3100, 330)):
        times += [moment + generator.expovariate(1 / 12) for _ in range(count)]
    return json.dumps([{"time": time, "text": generator.choice(LINES)} for time in times])


def main(binary: str) -> None:
    recipes: tuple[tuple[str, str, str, list[str]], ...] = (("twitch", twitch(), "ridge", ["--box", "right"]), ("youtube", youtube(), "winter", ["--box", "560,20,280,300"]), ("bilibili", bilibili(), "ridge", []))
    with tempfile.TemporaryDirectory() as folder:
        for name, text, demo, flags in recipes:
            chat, video, picture = (Path(folder, file) for file in (name, "video.mp4", "picture.png"))
            chat.write_text(text)
            clip = ["--size", "854x480", "--duration", "7", "--fps", "1", "--crf", "12", "--opacity", "0"]
            subprocess.run([binary, "render", "--demo", demo, chat, *clip, "-o", video], check=True)
            subprocess.run([binary, "render", chat, "--over", video, *flags, "--time", "6", "-o", picture], check=True)
            save_webp(picture, f"chat-{name}")
        chat.write_text(bursts())
        subprocess.run([binary, "peaks", chat, "-o", picture], check=True)
        save_webp(picture, "chat-peaks")


if __name__ == "__main__":
    main(sys.argv[1])
