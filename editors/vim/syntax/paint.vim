" Colors Paint.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'paint'

syntax keyword paintKeyword let define include
syntax match paintFunction /\<\K\k*\ze(\*\@!/
syntax match paintNumber /\<0[xX]\x\+\|\(\<\d\+\.\=\d*\|\.\d\+\)\([eE][-+]\=\d\+\)\=/
syntax match paintPlaceholder /@\k\+/
syntax match paintString "'\(\k\|[-./]\)\+"
syntax region paintString start=/"/ skip=/\\./ end=/"/ oneline
syntax match paintRoute /\v\[\s*([LRUDC]+\s*\|\s*)?([LRUDC]*\s*\>\s*[LRUDC]*|[LRUDC]+X[LRUDC]+)\s*(\|\s*[LRUDC]+\s*)?\*?\s*((;|ring|pop)[^][]*)?\]/
syntax region paintComment start=/(\*/ end=/\*)/ contains=paintComment,@Spell

highlight default link paintKeyword Statement
highlight default link paintFunction Function
highlight default link paintNumber Number
highlight default link paintPlaceholder PreProc
highlight default link paintString String
highlight default link paintRoute Special
highlight default link paintComment Comment
