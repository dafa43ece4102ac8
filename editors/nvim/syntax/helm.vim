" YAML with actions. A Tree-sitter parser or another plugin for Helm takes precedence.
if exists('b:current_syntax')
  finish
endif
runtime! syntax/yaml.vim

syntax region helmAction start=/{{/ end=/}}/ containedin=ALLBUT,helmAction,helmComment extend
syntax region helmComment start=/{{-\? \?\/\*/ end=/\*\/ \?-\?}}/ containedin=ALLBUT,helmAction,helmComment extend
highlight default link helmAction Special
highlight default link helmComment Comment

let b:current_syntax = 'helm'
