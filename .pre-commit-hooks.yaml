- id: winnow-check
  name: winnow check
  description: Fail when an agent's transcript is over its limits.
  language: golang
  entry: winnow check
  files: (^|/)transcripts/.*\.jsonl?$
  require_serial: true
