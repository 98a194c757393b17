" clvet for Vim's quickfix list. Save as ~/.vim/compiler/clvet.vim, then :compiler clvet | make
let current_compiler = 'clvet'
CompilerSet makeprg=clvet\ check\ %:S
CompilerSet errorformat=%f:%l:%c:\ %trror:\ %m,%f:%l:%c:\ %tarning:\ %m,%f:%l:%c:\ %tote:\ %m
CompilerSet errorformat+=%f:\ %trror:\ %m,%-G\ %.%#
