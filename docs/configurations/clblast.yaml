# CNugteren/CLBlast: the host puts common.opencl in front of each routine's list of files.
version: 1
preludes: src/kernels/common.opencl
defines: {PRECISION: 32}
programs:
  - {folder: src/kernels/level1, files: xamax.opencl}
  - {folder: src/kernels/level1, files: xasum.opencl}
  - {folder: src/kernels/level1, files: xdot.opencl}
  - {folder: src/kernels/level1, files: xnrm2.opencl}
  - {folder: src/kernels/level1, files: [level1.opencl, xaxpy.opencl]}
  - {folder: src/kernels/level1, files: [level1.opencl, xcopy.opencl]}
  - {folder: src/kernels/level1, files: [level1.opencl, xhad.opencl]}
  - {folder: src/kernels/level1, files: [level1.opencl, xscal.opencl]}
  - {folder: src/kernels/level1, files: [level1.opencl, xswap.opencl]}
  - folder: src/kernels/level1
    files: [level1.opencl, xaxpy.opencl]
    defines: {ROUTINE_AXPYBATCHED: 1}
  - folder: src/kernels/level2
    files: [xgemv.opencl, xgemv_fast.opencl, xtrsv.opencl]
    matrix: [{ROUTINE_GEMV: 1}, {ROUTINE_TRSV: 1}]
  - {folder: src/kernels/level2, files: [level2.opencl, xger.opencl]}
  - {folder: src/kernels/level2, files: [level2.opencl, xher.opencl]}
  - {folder: src/kernels/level2, files: [level2.opencl, xher2.opencl]}
  - {folder: src/kernels/levelx, files: col2im.opencl}
  - {folder: src/kernels/levelx, files: im2col.opencl}
  - folder: src/kernels/level3
    files: [level3.opencl, convert_hermitian.opencl, convert_symmetric.opencl,
            convert_triangular.opencl, copy_fast.opencl, copy_pad.opencl, transpose_fast.opencl,
            transpose_pad.opencl, xgemm_direct_part1.opencl, xgemm_direct_part2.opencl,
            xgemm_direct_part3.opencl, xgemm_part1.opencl, xgemm_part2.opencl, xgemm_part3.opencl,
            xgemm_part4.opencl]
    matrix: [{ROUTINE_GEMM: 1}, {ROUTINE_HEMM: 1}, {ROUTINE_SYMM: 1}, {ROUTINE_TRMM: 1}]
  - folder: src/kernels/level3
    files: [level3.opencl, copy_fast.opencl, copy_pad.opencl, transpose_fast.opencl,
            transpose_pad.opencl, xgemm_part1.opencl, xgemm_part2.opencl, xgemm_part3.opencl,
            xgemm_part4.opencl]
    matrix: [{ROUTINE_SYRK: 1}, {ROUTINE_HERK: 1}]
  - folder: src/kernels/level3
    files: [level3.opencl, copy_fast.opencl, copy_pad.opencl, transpose_fast.opencl,
            transpose_pad.opencl, xgemm_direct_part1.opencl, xgemm_direct_part2.opencl,
            xgemm_direct_part3.opencl, xgemm_part1.opencl, xgemm_part2.opencl, xgemm_part3.opencl,
            xgemm_part4.opencl, xgemm_batched.opencl, xgemm_direct_batched.opencl]
    matrix: [{ROUTINE_GEMMBATCHED: 1}, {ROUTINE_GEMMSTRIDEDBATCHED: 1}]
  - folder: src/kernels/level3
    files: [level3.opencl, copy_fast.opencl, copy_pad.opencl, transpose_fast.opencl,
            transpose_pad.opencl]
    defines: {ROUTINE_OMATCOPY: 1}
  - folder: src/kernels/level3
    files: [level3.opencl, invert_diagonal_blocks_part1.opencl, invert_diagonal_blocks_part2.opencl]
    defines: {ROUTINE_INVERT: 1}
  - folder: src/kernels/level3
    files: [level3.opencl, xgemm_direct_part1.opencl, xgemm_direct_part2.opencl,
            xgemm_direct_part3.opencl, ../levelx/xconvgemm_part1.opencl,
            ../levelx/xconvgemm_part2.opencl]
    defines: {ROUTINE_CONVGEMM: 1}
