;;; clvet.el --- clvet for Eglot  -*- lexical-binding: t -*-
;; Load this from your init file.  Eglot is part of Emacs 29 and later.

(require 'eglot)

(define-derived-mode opencl-kernel-mode c-mode "OpenCL")
(add-to-list 'auto-mode-alist '("\\.\\(cl\\|opencl\\|clcpp\\)\\'" . opencl-kernel-mode))
(add-to-list 'eglot-server-programs '((opencl-kernel-mode :language-id "opencl") "clvet" "lsp"))
(add-hook 'opencl-kernel-mode-hook #'eglot-ensure)
