" Colors a listing. Its keywords are reserved nowhere, so they are known by their places.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'scheelite_listing'

syntax keyword listingType xp u16 i32 u32 hp sp wv
syntax match listingMnemonic /\v(^\s+|\?\s*)@<=\l[a-z0-9]*\ze[ ;]/
syntax match listingKeyword /\v^(kernel|variable|local|queue|vector|cursor|fifo|recv|send|task|function|fabric|region|routes|patch|blob|attachment)>/
syntax match listingRegister /\v<([RD]\x|P[0-2]|T[0-2]\x)>/
syntax match listingNumber /\v<(0x\x+|\d+(\.\d*)?([eE][-+]?\d+)?)/
syntax match listingLabel /\v^\s*\zs[^ :;"/]+:/
syntax region listingString start=/"/ skip=/\\./ end=/"/ oneline
syntax match listingComment "//.*"
syntax match listingMark "//@.*"

highlight default link listingType Type
highlight default link listingMnemonic Function
highlight default link listingKeyword Statement
highlight default link listingRegister Special
highlight default link listingNumber Number
highlight default link listingLabel Label
highlight default link listingString String
highlight default link listingComment Comment
highlight default link listingMark PreProc
