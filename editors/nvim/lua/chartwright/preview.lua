local server = require('chartwright.server')

local M = {}

--- By the buffer that shows each.
---@type table<integer, { source: integer, cursor: table, lines?: table[] }>
local previews = {}

local function update(buffer)
  local preview = previews[buffer]
  server.request(preview.source, 'chartwright/preview', preview.cursor, function(result)
    if previews[buffer] then
      preview.lines = result.lines
      vim.bo[buffer].modifiable = true
      vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(result.text:gsub('\n$', ''), '\n'))
      vim.bo[buffer].modifiable = false
    end
  end)
end

--- Opens a source of the line under the cursor, in the window that the preview was entered from.
---@param first 'template'|'value'
local function jump(first)
  local line = (previews[vim.api.nvim_get_current_buf()].lines or {})[vim.fn.line('.')] or {}
  local location = line[first] or line.template or line.value
  if location then
    vim.cmd.wincmd('p')
    vim.lsp.util.show_document(location, 'utf-16')
  end
end

--- Shows the output of the current file beside it.
function M.open()
  local buffer = vim.api.nvim_create_buf(false, true)
  previews[buffer] = { source = vim.api.nvim_get_current_buf(), cursor = server.cursor() }
  vim.api.nvim_buf_set_name(buffer, ('preview://%d/%s'):format(buffer, vim.fn.expand('%:t')))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].syntax = 'yaml'
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      previews[buffer] = nil
    end,
  })
  for key, source in pairs({ ['<CR>'] = 'template', gd = 'value' }) do
    vim.keymap.set('n', key, function()
      jump(source)
    end, { buffer = buffer, desc = 'Go to the ' .. source .. ' of this line' })
  end
  vim.api.nvim_open_win(buffer, false, { split = 'right' })
  update(buffer)
end

function M.refresh()
  for buffer, preview in pairs(previews) do
    if vim.api.nvim_buf_is_loaded(preview.source) then
      update(buffer)
    end
  end
end

return M
