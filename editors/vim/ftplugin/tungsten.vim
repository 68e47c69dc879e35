" Editing Tungsten: comments, indentation, keys for its symbols, and the tools.
scriptencoding utf-8
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=s1:/*,mb:*,ex:*/,:// commentstring=//\ %s smartindent
inoremap <buffer> \a ∀
inoremap <buffer> \e ∈
inoremap <buffer> \l ←
inoremap <buffer> \s ∑
inoremap <buffer> \8 ∞

let b:undo_ftplugin = 'setlocal comments< commentstring< smartindent<'
      \ . join(map(['a', 'e', 'l', 's', '8'], {_, key -> " | execute 'iunmap <buffer> \\" . key . "'"}), '')
      \ . ' | ' . scheelite#set_up()
