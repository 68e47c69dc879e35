-- Attaches Neovim's buffers to one scheelite-lsp, which must see a layout and its kernels together.
local M = {}
local client

function M.attach(program)
  if not (client and vim.lsp.get_client_by_id(client)) then
    client = vim.lsp.start_client({ name = 'scheelite', cmd = { program } })
  end
  if client then
    vim.lsp.buf_attach_client(0, client)
  end
end

return M
