- id: memctl-check
  name: memctl check
  description: Check a bundle for mistakes, stale summaries, credentials and prompt injections.
  entry: memctl check
  args: [memory]
  language: python
  pass_filenames: false
  always_run: true
