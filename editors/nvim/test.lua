-- Uses the plugin as a person would. `.ci/checks/editors` runs it in the folder of a small chart.

local function await(what, holds)
  assert(vim.wait(30000, holds, 10), 'waited in vain for this: ' .. what)
  io.write('ok: Neovim: ', what, '\n')
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'x', false)
end

local function has(buffer, text)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n'):find(text, 1, true) ~= nil
end

--- Answers the next menu with the item that has this text.
local function pick(text)
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return options.format_item(item):find(text, 1, true) ~= nil
    end))
  end
end

local function place()
  return vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')
end

local function run()
  vim.cmd.edit('templates/more/map.yaml')
  local template = vim.api.nvim_get_current_buf()
  await('the server starts for a template', function()
    return vim.bo.filetype == 'helm' and #vim.lsp.get_clients({ bufnr = template }) == 1
  end)

  press('5Glx')
  await('a fault shows as it is typed', function()
    local found = vim.diagnostic.get(template)[1]
    return found and found.code == 'unknown-field' and found.lnum == 4
  end)
  pick('Fix')
  press('gra')
  await('its fix cures it', function()
    return vim.fn.getline(5) == 'data:' and #vim.diagnostic.get(template) == 0
  end)

  press('6G02fzK')
  await('a hover has the comment of a value', function()
    local window = vim.b[template].lsp_floating_preview
    return window and has(vim.api.nvim_win_get_buf(window), 'How many there are.')
  end)
  vim.cmd.fclose()

  vim.cmd.ChartPreview()
  local preview = vim.fn.winbufnr(2)
  await('the preview opens beside it', function()
    return has(preview, 'size: "1"')
  end)
  press('4GA-map<Esc>')
  await('the preview follows the typing', function()
    return has(preview, 'name: shop-map')
  end)
  pick('values-prod.yaml')
  vim.cmd.ChartValues()
  await('the preview follows the choice of values', function()
    return has(preview, 'size: "7"')
  end)
  press('<C-w>lG<CR>')
  await('a line of the preview leads to its template', function()
    return place() == 'map.yaml:6'
  end)
  press('<C-w>lGgd')
  await('and to its value', function()
    return place() == 'values-prod.yaml:1' and #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)

  press('oname: Not_A_Name<Esc>')
  await('an unsaved values file is checked', function()
    local found = vim.diagnostic.get(0)[1]
    return found and found.code == 'invalid-name' and has(preview, 'Not_A_Name')
  end)
end

vim.schedule(function()
  local is_ok, failure = xpcall(run, debug.traceback)
  io.write(is_ok and '' or 'FAILED: ' .. failure .. '\n')
  vim.cmd(is_ok and 'quitall!' or 'cquit!')
end)
