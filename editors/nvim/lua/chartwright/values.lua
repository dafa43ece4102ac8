local server = require('chartwright.server')

local M = {}

--- Uses `files` for the chart of the current file. Without any, asks for one of its releases.
---@param files string[]
function M.choose(files)
  local buffer, cursor = vim.api.nvim_get_current_buf(), server.cursor()
  local function use(choice)
    local arguments = { vim.tbl_extend('error', cursor, choice) }
    server.request(buffer, 'workspace/executeCommand', { command = 'chartwright.choose', arguments = arguments })
  end
  if #files > 0 then
    return use({ values = vim.tbl_map(vim.fs.abspath, files) })
  end
  server.request(buffer, 'chartwright/releases', cursor, function(releases)
    vim.ui.select(releases, {
      prompt = 'Render with',
      format_item = function(release)
        return release.label .. (release.chosen and ' (chosen)' or '')
      end,
    }, function(release)
      if release then
        use({ release = release.id })
      end
    end)
  end)
end

return M
