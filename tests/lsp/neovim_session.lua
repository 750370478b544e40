-- Waits for the buffer's diagnostics, applies the preferred quick fix and then fix all, and prints
-- the results as JSON.
local TIMEOUT = 60000 -- milliseconds

local function wait_for_diagnostics(count)
  assert(vim.wait(TIMEOUT, function() return #vim.diagnostic.get(0) == count end), "timeout")
end

vim.cmd.edit("a.md")
wait_for_diagnostics(3)
local first = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for_diagnostics(2)
local after_quick_fix = vim.api.nvim_get_current_line()
vim.lsp.buf.code_action({ apply = true, context = { only = { "source.fixAll" }, diagnostics = {} } })
wait_for_diagnostics(0)
vim.cmd("silent write")
io.stdout:write(vim.json.encode({ diagnostic = first, after_quick_fix = after_quick_fix }))
