" What Tungsten's and Paint's buffers share: :make, and in Neovim the language server.
" Returns the command that undoes it.
function! scheelite#set_up() abort
  compiler scheelite
  let program = get(g:, 'scheelite_lsp', 'scheelite-lsp')
  if !has('nvim-0.7') || !executable(program)
    return 'setlocal errorformat<'
  endif
  call luaeval('require("scheelite").attach(_A)', program)
  setlocal omnifunc=v:lua.vim.lsp.omnifunc tagfunc=v:lua.vim.lsp.tagfunc
  nnoremap <buffer> K <Cmd>lua vim.lsp.buf.hover()<CR>
  nnoremap <buffer> gd <Cmd>lua vim.lsp.buf.definition()<CR>
  nnoremap <buffer> gr <Cmd>lua vim.lsp.buf.references()<CR>
  nnoremap <buffer> gO <Cmd>lua vim.lsp.buf.document_symbol()<CR>
  return 'setlocal errorformat< omnifunc< tagfunc<'
        \ . join(map(['K', 'gd', 'gr', 'gO'], {_, key -> " | execute 'nunmap <buffer> " . key . "'"}), '')
endfunction
