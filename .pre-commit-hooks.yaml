- id: memctl-check
  name: memctl check
  description: Check a bundle for mistakes, stale summaries, credentials and prompt injections.
  entry: memctl check
  args: [memory]
  language: python
  language_version: python3.14
  pass_filenames: false
  always_run: true
