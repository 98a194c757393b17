# pre-commit cannot build C, so the hook runs an installed clvet. See docs/gate.md.
- id: clvet
  name: clvet
  description: Find races and barrier faults in OpenCL kernels
  entry: clvet check --force-exclude
  language: system
  files: '\.(cl|opencl|clcpp|clh|h|hh|hpp|hxx|inc|inl|c|cc|cpp|cxx|m|mm|py|pyx)$|(^|/)\.clvet\.yaml$'
  require_serial: true
