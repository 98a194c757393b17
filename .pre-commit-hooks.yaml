# pre-commit cannot build C, so the hook runs an installed clvet. See docs/gate.md.
- id: clvet
  name: clvet
  description: Find races and barrier faults in OpenCL kernels
  entry: clvet check
  language: system
  files: '\.(cl|opencl|clcpp|clh|h|hh|hpp|inc)$|(^|/)\.clvet\.yaml$'
  require_serial: true
