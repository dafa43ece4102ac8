---@type vim.lsp.Config
return {
  cmd = { 'render', 'lsp' },
  filetypes = { 'helm', 'yaml', 'yaml.helm-values' },
  root_markers = { 'chartwright.yaml', '.git', 'Chart.yaml' },
  workspace_required = true,
  handlers = {
    ['chartwright/previewsChanged'] = function()
      require('chartwright.preview').refresh()
    end,
  },
}
