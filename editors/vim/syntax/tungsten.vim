" Colors Tungsten.
scriptencoding utf-8
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'tungsten'

syntax keyword tungstenKeyword if else while forever return function let dispatch import break continue
syntax keyword tungstenKeyword forall in inline
syntax keyword tungstenBuiltinType xp u16 i32 u32 hp sp wv u64
syntax keyword tungstenType struct union typedef const param socket
syntax match tungstenFunction /\<\K\k*\ze(/
syntax match tungstenBuiltin /\<\(min\|max\|abs\|bitcast\|control\|print\|assert\|await\|static_assert\|is_constant\|same_type\)\ze(/
" These are names, except before the right kind of token.
syntax match tungstenKeyword /\<\(main\|parallel\)\ze\_s*{/
syntax match tungstenKeyword /\<reset\ze\s\+\K/
syntax match tungstenType /\<\(fifo\|stream\|iterator\|filter\)\ze\s\+\K/
syntax match tungstenKeyword /[∀∈∑]/
syntax match tungstenOperator /<+\=-\|←\%u031f\=\|->\|→/
syntax match tungstenNumber /\<0[xX][0-9a-fA-F.]\+\([pP][-+]\=\d\+\)\=\|\(\<\d\+\.\=\d*\|\.\d\+\)\([eE][-+]\=\d\+\)\=\|∞/
syntax match tungstenAttribute /\[\[.\{-}\]\]\|#\s*pragma[^/{;]*/
syntax region tungstenString start=/"/ skip=/\\./ end=/"/ oneline
syntax match tungstenComment "//.*" contains=@Spell
syntax region tungstenComment start="/\*" end="\*/" contains=@Spell

highlight default link tungstenKeyword Statement
highlight default link tungstenType Type
highlight default link tungstenBuiltinType Type
highlight default link tungstenFunction Function
highlight default link tungstenBuiltin Special
highlight default link tungstenOperator Operator
highlight default link tungstenNumber Number
highlight default link tungstenAttribute PreProc
highlight default link tungstenString String
highlight default link tungstenComment Comment
