"""The run that every loop plays: an invented agent inspects bicycle docks for three turns of thirty steps."""

import json
import random
import subprocess

MODEL = "gpt-5"
SYSTEM = "You keep a city's bicycle docks running. Check the facts before you send anyone out."
PROMPTS = [f"Inspect the docks of the {zone} zone, and never restart one." for zone in ("east", "north", "west")]
STEPS_A_TURN = 30


def inspection(number, part):
    """Returns a log or a JSON list, of a few hundred tokens to many thousands."""
    draw = random.Random(f"{number} {part}")
    count = 450 if number == 40 else draw.randint(10, 70)
    if number % 3 == 0:
        jobs = [{"job": f"JOB-{draw.randrange(9999)}", "street": "Rue de l'Été", "hours": draw.randint(1, 8)} for _ in range(count)]
        return json.dumps(jobs, ensure_ascii=False)
    lines = [f"2026-06-02T06:{i % 60:02}:00Z DK-{number} INFO <heartbeat> battery={draw.uniform(11, 13):.2f}V" for i in range(count)]
    lines[draw.randrange(count)] = f"DK-{number} ERROR modem brown-out at 40 °C, code E-{draw.randrange(999)}"
    return "\n".join(lines)


def response(number):
    if number % STEPS_A_TURN == 0:
        return {"text": f"The zone is done, up to DK-{number - 1}.", "calls": []}
    parts = range(2 if number % 7 == 0 else 1)
    return {"text": f"Next is DK-{number}.", "calls": [{"id": f"call_{number}_{part}", "args": {"dock": number, "part": part}} for part in parts]}


RESPONSES = [response(number) for number in range(1, len(PROMPTS) * STEPS_A_TURN + 1)]
RESULTS = {call["id"]: inspection(call["args"]["dock"], call["args"]["part"]) for reply in RESPONSES for call in reply["calls"]}


def first_request():
    return {"model": MODEL, "messages": [{"role": "system", "content": SYSTEM}, {"role": "user", "content": PROMPTS[0]}]}


def messages_of_step(index):
    """Returns a response, with its results or the next prompt, in the Chat Completions form."""
    reply = RESPONSES[index]
    said = {"role": "assistant", "content": reply["text"]}
    if not reply["calls"]:
        return [said, *({"role": "user", "content": prompt} for prompt in PROMPTS[(index + 1) // STEPS_A_TURN :][:1])]
    calls = [{"id": call["id"], "type": "function", "function": {"name": "inspect", "arguments": json.dumps(call["args"])}} for call in reply["calls"]]
    return [{**said, "tool_calls": calls}, *({"role": "tool", "tool_call_id": call["id"], "content": RESULTS[call["id"]]} for call in calls)]


def tokens(messages):
    """Counts a request as the provider would, for which winnow's own count stands in."""
    request = json.dumps({"model": MODEL, "messages": messages})
    done = subprocess.run(["winnow", "analyze", "--format", "json"], input=request, capture_output=True, encoding="utf-8", check=True)
    return json.loads(done.stdout)["transcripts"][0]["tokens"]
