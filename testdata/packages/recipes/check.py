"""Runs the code blocks of docs/recipes.md in agent loops with a scripted model: python check.py PATH-TO-WINNOW [LOOP...]"""

import itertools
import json
import os
import re
import shutil
import subprocess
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
        # A loop that compacted the long history anew would word its first ledger anew at each edit. Only a merge of several may do that.
        firsts = {next(message["content"] for message in requests[number] if message["content"].startswith("<ledger ")) for number in edited}
        assert len(firsts) <= len(edited) / 3, "the compacted history was not kept"

    peak = max(story.tokens(requests[number - 1]) for number in [*edited, len(requests)])
    assert "--budget" not in flags or peak <= BUDGET, f"a request has {peak} tokens"
    assert ("<ledger " in json.dumps(requests[-1])) == ("--deep" in flags), "ledgers and --deep do not go together"
    return f"{len(edited)} of {len(requests)} requests edited, at most {peak} tokens"


def check_restore(name):
    """Requires that the history, saved in another way than winnow wrote it, comes back with every result and no ledger."""
    saved = json.dumps(json.loads(Path("history.json").read_bytes()), indent=3, sort_keys=True)
    done = subprocess.run(["winnow", "restore", "--archive", "originals"], input=saved, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    whole = json.loads(done.stdout)
    if name in ("langchain", "vercel"):
        assert loops.results_in(name, whole) == story.RESULTS, "a result did not come back"
        assert not re.search("<ledger |winnow/1|left out here", done.stdout), "a mark of winnow's is left"
    else:
        steps = [message for index in range(len(story.RESPONSES)) for message in story.messages_of_step(index)]
        assert whole["messages"] == story.first_request()["messages"] + steps, "the restored history is another"
    return "restored"


def check_recall(name):
    """Requires that the recipe's tool finds a line from the first steps, and answers an empty query."""
    line = next(line for line in story.RESULTS["call_2_0"].splitlines() if "ERROR" in line)
    history = Path("history.json").read_text(encoding="utf-8")
    for query, wanted in {"DK-2 " + line.split()[-1]: line, "": "the query is empty"}.items():
        if name == "go":
            answer = subprocess.check_output(["./shrink", query], input=history, encoding="utf-8")
        else:
            import winnow_loop

            answer = winnow_loop.recall(json.loads(history), query)
        assert wanted in answer, f"recall answers {answer}"
    return "recalled"


def check_loop(name, flags):
    shutil.rmtree("originals", ignore_errors=True)
    return ", ".join([judge(loops.LOOPS[name](flags), flags), check_restore(name), check_recall(name)])


def checks(names):
    for name in names or loops.LOOPS:
        for policy, flags in POLICIES.items():
            if policy == "deep" or name not in ("go", "shell"):  # their flags are in their code
                yield f"{name}, {policy}", lambda: check_loop(name, flags)


def main(winnow, *names):
    winnow, failed = Path(winnow).resolve(), False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("winnow").symlink_to(winnow)
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        for setting in [name for name in os.environ if name.startswith("WINNOW_") and name != "WINNOW_NODE_MODULES"]:
            del os.environ[setting]
        os.environ["GOENV"] = subprocess.check_output(["go", "env", "GOENV"], encoding="utf-8").strip()  # it lies in the config folder
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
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
