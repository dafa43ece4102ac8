-- A template is not YAML, so it gets a type that YAML servers leave alone.
vim.filetype.add({
  pattern = {
    ['.*/templates/.*'] = function(path)
      local chart = vim.fs.root(path, 'Chart.yaml')
      if chart and vim.fs.relpath(vim.fs.joinpath(chart, 'templates'), path) then
        return 'helm'
      end
    end,
  },
})

vim.api.nvim_create_user_command('ChartPreview', function()
  require('chartwright.preview').open()
end, { desc = 'Show what this file renders to' })

vim.api.nvim_create_user_command('ChartValues', function(command)
  require('chartwright.values').choose(command.fargs)
end, { nargs = '*', complete = 'file', desc = 'Choose the release or the values files for this chart' })

vim.lsp.enable('chartwright')
