# Hooks for pre-commit. Both run the inlay that is installed; see docs/installing.md.
- id: inlay-check
  name: inlay check
  description: Check the inline assembly of every file in a compilation database.
  entry: inlay check
  args: [-p, build]
  language: system
  types_or: [c, c++]
  pass_filenames: false
- id: inlay-check-files
  name: inlay check (changed files)
  description: Check the inline assembly of the changed files, which must need no compiler flags.
  entry: inlay check
  language: system
  types_or: [c, c++]
  require_serial: true
