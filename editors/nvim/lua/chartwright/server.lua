local M = {}

--- Sends a request about a buffer's file, and calls `use` with the result. Errors are shown.
---@param buffer integer
---@param method string
---@param params table
---@param use? fun(result: any)
function M.request(buffer, method, params, use)
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'chartwright' })[1]
  if not client then
    return vim.notify('chartwright is not running for this file', vim.log.levels.WARN)
  end
  client:request(method, params, function(error, result)
    if error then
      vim.notify(error.message, vim.log.levels.ERROR)
    elseif use then
      use(result)
    end
  end, buffer)
end

--- The file and the cursor of the current window.
function M.cursor()
  return vim.lsp.util.make_position_params(0, 'utf-16')
end

return M
