# Debian's hashcat-data 6.2.6, in /usr/share/hashcat.
version: 1
language: CL1.2
include-paths: OpenCL
defines:
  KERNEL_STATIC: 1
  INCLUDE_PATH: .
  XM2S(x): "#x"
  M2S(x): XM2S(x)
  LOCAL_MEM_TYPE: 1
  VENDOR_ID: 64
  CUDA_ARCH: 0
  DEVICE_TYPE: 4
  VECT_SIZE: 1
  DGST_R0: 0
  DGST_R1: 1
  DGST_R2: 2
  DGST_R3: 3
  DGST_ELEM: 4
  KERN_TYPE: 0
  ATTACK_EXEC: 11
  ATTACK_KERN: 0
  FIXED_LOCAL_SIZE: 8
  SCRYPT_N: 16
  SCRYPT_R: 1
  SCRYPT_P: 1
  SCRYPT_TMTO: 1
  SCRYPT_TMP_ELEM: 8
overrides:
  - files: "*_a1*.cl"
    defines: {ATTACK_KERN: 1}
  - files: "*_a3*.cl"
    defines: {ATTACK_KERN: 3}
