" Tells Tungsten, Paint and listings by their names. Vim would take a .w file for CWEB.
autocmd BufNewFile,BufRead *.w setlocal filetype=tungsten
autocmd BufNewFile,BufRead *.paint setlocal filetype=paint
autocmd BufRead *.s if getline(1) =~# '^\(kernel\|fabric\) ' | setlocal filetype=scheelite_listing | endif
