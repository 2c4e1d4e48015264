"""Runs the code blocks of docs/recipes.md in agent loops with a scripted model: python check.py PATH-TO-WINNOW [LOOP...]"""

import itertools
import json
import os
import re
import sys
import tempfile
import traceback
from pathlib import Path

import loops
import story

BUDGET = 30_000
POLICIES = {
    "deep": ["--deep", "--when-worthwhile"],
    "budget": ["--budget", str(BUDGET), "--when-worthwhile"],
    "deep budget": ["--deep", "--budget", str(BUDGET), "--when-worthwhile"],
}
# Edits come in batches if no more than this share of the requests loses the cache.
MOST_EDITED = 0.2


def write_recipes():
    """Saves each code block of the manual that opens with a file's name in a comment."""
    page = (loops.REPOSITORY / "docs" / "recipes.md").read_text(encoding="utf-8")
    for code, name in re.findall(r"^```.+\n((?:#|//) ([\w-]+\.\w+)\n(?s:.*?))^```$", page, re.MULTILINE):
        Path(name).write_text(code, encoding="utf-8")


def judge(requests, flags):
    """Holds what the model was sent, as lists of messages in the Chat Completions form, against what the manual promises."""
    assert len(requests) == len(story.RESPONSES), f"the model got {len(requests)} requests"
    for number, messages in enumerate(requests):
        calls = [call["id"] for message in messages for call in message.get("tool_calls", [])]
        assert calls == [message["tool_call_id"] for message in messages if message["role"] == "tool"], f"request {number} has unpaired calls"
        prompts = [message["content"] for message in messages if message["role"] == "user" and message["content"] in story.PROMPTS]
        assert prompts == story.PROMPTS[: number // story.STEPS_A_TURN + 1], f"request {number} has lost a prompt"

    edited = [number for number in range(1, len(requests)) if requests[number][: len(requests[number - 1])] != requests[number - 1]]
    assert len(edited) >= 2, f"only the requests {edited} were edited"
    assert len(edited) <= MOST_EDITED * len(requests), f"the cache is lost at the requests {edited}"
    assert all(b - a > 1 for a, b in itertools.pairwise(edited)), f"edits follow one another at the requests {edited}"
    if "--budget" not in flags:
        # A loop that compacted the long history anew would word its ledgers anew.
        ledgers = [message for message in requests[edited[0]] if message["content"].startswith("<ledger ")]
        assert ledgers and all(ledger in requests[-1] for ledger in ledgers), "the compacted history was not kept"

    peak = max(story.tokens(requests[number - 1]) for number in [*edited, len(requests)])
    assert "--budget" not in flags or peak <= BUDGET, f"a request has {peak} tokens"
    assert ("<ledger " in json.dumps(requests[-1])) == ("--deep" in flags), "ledgers and --deep do not go together"
    return f"{len(edited)} of {len(requests)} requests edited, at most {peak} tokens"


def read_back(messages):
    """Requires that every result is still in the messages, or in an original that they name and that the manual's tool reads."""
    from winnow_originals import read_original

    def whole(path):
        text = read_original(path)
        while more := re.search(r"\n\[more from offset (\d+)\]$", text):
            text = text[: more.start()] + read_original(path, int(more[1]))
        return text

    texts, paths = [message["content"] for message in messages], set()
    for text in texts:  # it grows, since an original may name earlier ones
        for path in set(re.findall(r'original(?: at |=")([^\]";]+)', text)) - paths:
            paths.add(path)
            texts.append(whole(path))
    squeezed = "".join(texts).replace(" ", "")  # the Vercel AI SDK spells JSON results anew
    for call, result in story.RESULTS.items():
        assert result.replace(" ", "") in squeezed, f"the result of {call} cannot be read back"
    return f"{len(paths)} originals read back"


def check_refusals():
    from winnow_originals import ARCHIVE, read_original

    outside = Path("0123456789abcdef.txt").resolve()
    outside.write_text("not archived")
    (ARCHIVE / "winnow-patches").mkdir(parents=True, exist_ok=True)
    (ARCHIVE / "notes.txt").write_text("not an original")
    (ARCHIVE / "fedcba9876543210.txt").symlink_to(outside)
    paths = [str(outside), f"../{outside.name}", "fedcba9876543210.txt", "notes.txt", "winnow-patches", "..", "", "a\0b", "a" * 5000]
    for path in paths:
        assert read_original(path) == "That is not an archived original.", f"{path} is not refused"
    return f"{len(paths)} other paths refused"


def check_loop(name, flags):
    requests = loops.LOOPS[name]([*flags, "--archive", "originals"])
    return judge(requests, flags) + ("" if name == "go" else ", " + read_back(requests[-1]))


def checks(names):
    for name in names or [*loops.LOOPS, "originals"]:
        if name == "originals":
            yield name, check_refusals
            continue
        for policy, flags in POLICIES.items():
            if name != "go" or policy == "deep":  # its options are in its code, and name no archive
                yield f"{name}, {policy}", lambda: check_loop(name, flags)


def main(winnow, *names):
    winnow, failed = Path(winnow).resolve(), False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("winnow").symlink_to(winnow)
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        sys.path.insert(0, folder)
        write_recipes()
        for name, check in checks(names):
            try:
                print(f"ok {name}: {check()}", flush=True)
            except Exception:
                print(f"FAIL {name}: {traceback.format_exc(limit=-1)}", flush=True)
                failed = True
        os.chdir(loops.REPOSITORY)
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
