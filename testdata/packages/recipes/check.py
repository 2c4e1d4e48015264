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


def check_originals():
    import winnow_originals as tool

    def whole(read):
        text = read(0)
        while more := re.search(r"\n\[more from offset (\d+)\]$", text):
            text = text[: more.start()] + read(int(more[1]))
        return text

    history = loops.python_history([*POLICIES["budget"], "--archive", "originals"], [])
    paths = {}
    for message in history["messages"]:
        if found := re.search(r'original at ([^\]";]+)', message["content"] or ""):
            paths[message["tool_call_id"]] = found[1]
    assert paths, "no placeholder names an original"
    for call, path in paths.items():
        assert whole(lambda offset: tool.read_original(path, offset)) == story.RESULTS[call], f"the original of {call} differs"

    outside = Path("0123456789abcdef.txt").resolve()
    outside.write_text("not archived")
    (tool.ARCHIVE / outside.name).symlink_to(outside)
    patch = next((tool.ARCHIVE / "winnow-patches").iterdir())
    for path in [outside, f"../{outside.name}", outside.name, patch, "winnow-patches", "", "fedcba9876543210.txt", "a\0b", "a" * 5000]:
        assert tool.read_original(str(path)) == "That is not an archived original.", f"{path} is not refused"

    history = loops.python_history([*POLICIES["deep"], "--archive", "originals"], [])
    folded = range(1, max(map(int, re.findall(r'steps=\\"\d+-(\d+)', json.dumps(history)))) + 1)
    for step in folded:
        text = whole(lambda offset: tool.read_step(history, step, offset))
        for call in story.RESPONSES[step - 1]["calls"]:
            assert story.RESULTS[call["id"]] in text, f"step {step} lacks its result: {text[:200]}"
    return f"{len(paths)} originals and {len(folded)} folded steps read back, other paths refused"


def checks(names):
    for name in names or [*loops.LOOPS, "originals"]:
        if name == "originals":
            yield name, check_originals
            continue
        for policy, flags in POLICIES.items():
            if name != "go" or policy == "deep":  # its options are in its code
                yield f"{name}, {policy}", lambda: judge(loops.LOOPS[name]([*flags, "--archive", "originals"]), flags)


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
