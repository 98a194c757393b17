# pre-commit cannot build C, so the hook runs an installed clvet. See docs/gate.md.
# A change to any file, or its deletion, may bear on a kernel, so the hook is a full check. Its
# cache lies in git's own folder, where no commit can put an entry.
- id: clvet
  name: clvet
  description: Find races and barrier faults in OpenCL kernels
  entry: sh -c 'exec clvet check --cache "$(git rev-parse --git-path clvet-cache)" "$@"' clvet
  language: system
  pass_filenames: false
  always_run: true
