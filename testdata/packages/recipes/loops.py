"""Each loop plays the story through one recipe, and returns the messages of every request in the Chat Completions form.

It leaves its last history in history.json.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import story

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[2]


def play(compact):
    request, requests = story.first_request(), []
    for index in range(len(story.RESPONSES)):
        request = compact(request)
        requests.append(list(request["messages"]))
        request["messages"] += story.messages_of_step(index)
    Path("history.json").write_text(json.dumps(request))
    return requests


def results_in(name, history):
    """Returns the results in a framework's history, by their calls' ids."""
    if name == "langchain":
        return {message["data"]["tool_call_id"]: message["data"]["content"] for message in history if message["type"] == "tool"}
    outputs = {part["toolCallId"]: part["output"] for message in history if message["role"] == "tool" for part in message["content"]}
    as_text = lambda value: value if isinstance(value, str) else json.dumps([{key: job[key] for key in ("job", "street", "hours")} for job in value], ensure_ascii=False)
    return {call: as_text(output["value"]) for call, output in outputs.items()}


def python(flags):
    import winnow_loop

    winnow_loop.FLAGS = flags
    return play(winnow_loop.compact)


def langchain(flags):
    import winnow_loop
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage, convert_to_openai_messages, messages_to_dict
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langgraph.checkpoint.memory import InMemorySaver
    from winnow_middleware import compact_history

    winnow_loop.FLAGS = flags
    requests = []

    class Scripted(BaseChatModel):
        _llm_type = "scripted"

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, **_):
            reply = story.RESPONSES[len(requests)]
            requests.append(convert_to_openai_messages(messages))
            used = story.tokens(requests[-1])
            message = AIMessage(
                reply["text"],
                tool_calls=[{"name": "inspect", **call} for call in reply["calls"]],
                response_metadata={"model_name": story.MODEL},
                usage_metadata={"input_tokens": used, "output_tokens": 20, "total_tokens": used + 20},
            )
            return ChatResult(generations=[ChatGeneration(message=message)])

    def inspect(dock: int, part: int) -> str:
        """Inspects a dock."""
        return story.inspection(dock, part)

    agent = create_agent(Scripted(), [inspect], system_prompt=story.SYSTEM, middleware=[compact_history], checkpointer=InMemorySaver())
    for prompt in story.PROMPTS:
        state = agent.invoke({"messages": [{"role": "user", "content": prompt}]}, {"configurable": {"thread_id": "1"}, "recursion_limit": 1000})
    Path("history.json").write_text(json.dumps(messages_to_dict(state["messages"])))
    return requests


def vercel(flags):
    if not Path("node_modules").exists():
        Path("node_modules").symlink_to(os.environ.get("WINNOW_NODE_MODULES", HERE.parent / "node_modules"))
    Path("package.json").write_text('{"type": "module"}')
    shutil.copy(HERE / "vercel.js", ".")
    script = {"flags": flags, "model": story.MODEL, "system": story.SYSTEM, "prompts": story.PROMPTS, "responses": story.RESPONSES, "results": story.RESULTS}
    return json.loads(subprocess.check_output(["node", "vercel.js"], input=json.dumps(script), encoding="utf-8"))


def shell(_flags):
    Path("history.json").write_text(json.dumps(story.first_request()))
    Path("requests.jsonl").write_text("")
    recipe = Path("loop.sh").read_text()
    subprocess.run(["sh", "-c", f'take_step() {{ "{sys.executable}" "{HERE / "loops.py"}" "$1"; }}\n{recipe}'], capture_output=True, check=True)
    return [json.loads(line) for line in Path("requests.jsonl").read_text().splitlines()]


def take_step(history):
    """Stands in for the command of that name in the shell's recipe."""
    request, log = json.loads(history.read_bytes()), Path("requests.jsonl")
    index = len(log.read_text().splitlines())
    with log.open("a") as file:
        print(json.dumps(request["messages"]), file=file)
    request["messages"] += story.messages_of_step(index)
    history.write_text(json.dumps(request))
    return index + 1 == len(story.RESPONSES)


GO_FILTER = """package main

import ("io"; "log"; "os")

func main() {
	request, _ := io.ReadAll(os.Stdin)
	smaller, err := shrink(request)
	if len(os.Args) > 1 {
		smaller = []byte(recall(request, os.Args[1]))
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Stdout.Write(smaller)
}
"""


def go(_flags):
    folder = Path.cwd()
    Path("main.go").write_text(GO_FILTER)
    subprocess.run(["go", "build", "-o", folder / "shrink", folder / "main.go", folder / "shrink.go"], cwd=REPOSITORY, check=True)
    return play(lambda request: json.loads(subprocess.check_output(folder / "shrink", input=json.dumps(request).encode())))


LOOPS = {loop.__name__: loop for loop in (python, langchain, vercel, shell, go)}

if __name__ == "__main__":
    sys.exit(take_step(Path(sys.argv[1])))
