-- Edits the project of editing.py with the keys of our plugin, and writes what Neovim shows to seen.json.
local seen = {}

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 5), 'timed out: ' .. what)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), 'xt', false)
end

local function go_to(file, pattern)
  vim.cmd(vim.fn.bufexists(file) == 1 and 'buffer ' .. file or 'edit ' .. file)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

-- The name that starts at a column in bytes, from 0.
local function place(buffer, line, column)
  vim.fn.bufload(buffer)
  local text = vim.fn.getbufline(buffer, line)[1]:sub(column + 1)
  return ('%s:%d %s'):format(vim.fn.fnamemodify(vim.fn.bufname(buffer), ':t'), line, vim.fn.matchstr(text, '^\\(𝑥\\|\\w\\+\\|.\\)'))
end

local function messages(count)
  wait_for('messages', function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(each) return each.code .. ' ' .. place(each.bufnr, each.lnum + 1, each.col) end, vim.diagnostic.get(0))
end

local function jump(file, pattern)
  go_to(file, pattern)
  press('gd')
  wait_for('a jump', function() return vim.fn.expand('%:t') ~= file end)
  return place(vim.fn.bufnr(), vim.fn.line('.'), vim.fn.col('.') - 1)
end

local function listed(file, pattern, keys)
  go_to(file, pattern)
  vim.fn.setqflist({})
  vim.fn.setloclist(0, {})
  local window = vim.fn.win_getid()
  local function items() return vim.list_extend(vim.fn.getqflist(), vim.fn.getloclist(window)) end
  press(keys)
  wait_for('a list', function() return #items() > 0 end)
  vim.cmd('cclose | lclose')
  return vim.tbl_map(function(item) return place(item.bufnr, item.lnum, item.col - 1) end, items())
end

local function hover(file, pattern)
  go_to(file, pattern)
  press('K')
  wait_for('a window', function() return #vim.api.nvim_list_wins() == 2 end)
  local window = vim.api.nvim_list_wins()[2]
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

local function completions()
  local result = vim.lsp.buf_request_sync(0, 'textDocument/completion', vim.lsp.util.make_position_params(), 60000)
  local items = vim.lsp.util.text_document_completion_list_to_complete_items(select(2, next(result)).result, '')
  return vim.tbl_map(function(item) return item.word end, items)
end

local function edit()
  go_to('send.w', 'import')
  wait_for('the server', function() return vim.lsp.buf.server_ready() and #vim.lsp.buf_get_clients() == 1 end)
  press('Gosp 𝑥; \\aj \\e [0, 2) 𝑥 \\l lost;<Esc>')
  seen.undeclared = messages(1)
  press('o𝑥 \\l ;<CR>𝑥 \\l (1;<Esc>')
  seen.syntax = messages(2)
  press('dkAa[0] \\l ends[1]. <Esc>:s/lost/𝑥/<CR>$')
  seen.members = completions()
  press('F;lD')
  seen.mended = messages(0)

  seen.handler = jump('send.w', 'tx.*\\zsadd')
  seen.kernel = jump('bench.paint', 'recv')
  seen.references = listed('send.w', '𝑥', 'gr')
  seen.outline = listed('recv.w', 'rx', 'gO')
  seen.color = hover('send.w', 'back')
  seen.loop = hover('send.w', '∀i')
  seen.servers = #vim.lsp.get_active_clients()
end

seen.failure = select(2, xpcall(edit, debug.traceback))
vim.fn.writefile({ vim.fn.json_encode(seen) }, 'seen.json')
vim.cmd('qall!')
