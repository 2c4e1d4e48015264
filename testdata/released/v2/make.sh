#!/bin/sh
# This wrote the samples beside it: sh make.sh PROGRAM, with the second release as PROGRAM.
# It is the record of how they were made. Never run it with a later release.
set -eu
winnow=$1
here=$(cd "$(dirname "$0")" && pwd)
# Placeholders hold the archive's absolute path, so the work is done in a folder with a neutral name.
work=/tmp/samples
mkdir $work
trap 'rm -r $work' EXIT
cp -R "$here/inputs" $work/inputs
cp -R "$here/../v1/inputs" $work/v1
cd $work
export HOME=$work/home

# fold INPUT NAME FLAGS writes NAME with an archive, and plain-NAME without.
fold() {
	input=$1 output=$2
	shift 2
	"$winnow" compact "$input" --deep "$@" --archive archive -o "$output"
	"$winnow" compact "$input" --deep "$@" -o "plain-$output"
}
fold v1/support.json support.json --budget 4000
fold v1/claude-code.jsonl claude-code.jsonl --budget 90% --keep 2
fold v1/codex.jsonl codex.jsonl --budget 85%
# The second round merges the ledgers of the first.
"$winnow" compact support.json --deep --budget 2400 --archive archive -o support-again.json

"$winnow" compact inputs/pi.jsonl --keep 0 --archive archive -o usage-note.jsonl
"$winnow" compact inputs/vercel-ui.json --keep 0 --archive archive -o typed-output.json

"$winnow" fresh v1/support.json --pin tier=gold --next 'Where is my replacement?' -o handoff.json
"$winnow" fresh v1/claude-code.jsonl -o handoff-claude-code.jsonl
"$winnow" fresh codex.jsonl -o handoff-codex.jsonl

"$winnow" analyze v1/support.json v1/codex.jsonl --count chars4 --format json >baseline.json

export WINNOW_STORE=memory.db
"$winnow" memory learn v1/codex.jsonl v1/support.json --project shop
"$winnow" memory add 'Send invoices as PDF' --kind preference --user dana
"$winnow" memory export -o memory.jsonl

rm -rf home v1
cp -R . "$here"
