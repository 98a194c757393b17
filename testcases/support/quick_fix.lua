-- Run by Neovim with a racy kernel open: sees the diagnostic, applies the quick fix, sees it clear.
local function await(what, condition)
  if not vim.wait(60000, condition, 20) then
    error("timed out waiting for " .. what)
  end
end

local function run()
  await("a diagnostic", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local found = vim.diagnostic.get(0)[1]
  local line = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
  io.write(("saw %s at '%s'\n"):format(found.code, line:sub(found.col + 1, found.end_col)))

  vim.ui.select = function(items, options, choose)
    io.write(("chose %s\n"):format(options.format_item(items[1])))
    choose(items[1], 1)
  end
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, 0 })
  vim.lsp.buf.code_action()
  await("the edit", function()
    return vim.bo.modified
  end)
  await("the diagnostic to clear", function()
    return #vim.diagnostic.get(0) == 0
  end)
  io.write("cleared\n")
  vim.cmd("silent write")
end

local passed, reason = pcall(run)
io.stderr:write(passed and "" or reason)
vim.cmd(passed and "qall!" or "cquit")
