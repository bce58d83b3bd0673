- id: muse-memory-check
  name: check shared memory
  description: Refuses secrets, merge markers, broken topics and broken links in .agents/memory.
  entry: muse-memory --scopes project-shared check
  language: python
  files: ^\.agents/memory/
  pass_filenames: false
