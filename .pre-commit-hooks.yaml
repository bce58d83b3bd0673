- id: muse-memory-check
  name: check shared memory
  description: Refuses secrets, merge markers and broken topics in .agents/memory.
  entry: muse-memory check
  language: python
  files: ^\.agents/memory/
  pass_filenames: false
