#!/bin/sh
# This wrote the samples beside it: sh make.sh PROGRAM, with the first release as PROGRAM.
# It is the record of how they were made. Never run it with a later release.
set -eu
winnow=$1
here=$(cd "$(dirname "$0")" && pwd)
# Placeholders hold the archive's absolute path, so the work is done in a folder with a neutral name.
work=/tmp/samples
mkdir $work
trap 'rm -r $work' EXIT
cp -R "$here/inputs" $work
cd $work
export HOME=$work/home

compact() {
	input=$1 output=$2
	shift 2
	"$winnow" compact "$input" --archive archive -o "$output" "$@"
}
compact inputs/shapes.json shapes.json --keep 0 --clear-inputs
compact inputs/claude-code.jsonl claude-code.jsonl --keep 0
compact inputs/codex.jsonl codex.jsonl --keep 0
compact inputs/support.json round1.json --keep 4 --fields lookup_customer=customer_id --results-budget 70%
compact round1.json round2.json --keep 0 --bare
compact inputs/shapes.json window.json --window 2 --pin tier=gold
gzip -n <inputs/shapes.json >inputs/shapes.json.gz
compact inputs/shapes.json.gz packed.json.gz --bare
"$winnow" hook --tool Bash --max-result-tokens 200 --archive archive <inputs/copy.log >hooked.txt
jq -n --rawfile text hooked.txt '{messages: [
	{role: "user", content: "Did the copy finish?"},
	{role: "assistant", content: [{type: "tool_use", id: "toolu_01", name: "Bash", input: {command: "cat copy.log"}}]},
	{role: "user", content: [{type: "tool_result", tool_use_id: "toolu_01", content: $text}]},
	{role: "assistant", content: "It did."}]}' >hooked.json

"$winnow" fresh inputs/support.json --pin tier=gold --next 'Where is my replacement?' -o handoff.json
"$winnow" fresh inputs/support.json --pin tier=gold --pins-in-system --summary 'A parcel came damaged.' -o summary.json
"$winnow" fresh inputs/claude-code.jsonl -o handoff-claude-code.jsonl
"$winnow" fresh inputs/codex.jsonl -o handoff-codex.jsonl

"$winnow" analyze inputs/support.json inputs/codex.jsonl --count chars4 --format json >baseline.json

export WINNOW_STORE=memory.db
"$winnow" memory learn inputs/codex.jsonl inputs/support.json --project shop
"$winnow" memory add 'Staging runs Postgres 16' --project shop
"$winnow" memory add 'Send invoices as PDF' --kind preference --user dana
id=$("$winnow" memory add 'The old cluster is in Oslo' --format json | jq '.. | .id? // empty')
"$winnow" memory rm "$id"
"$winnow" memory export -o memory.jsonl

rm -rf home hooked.txt
cp -R . "$here"
